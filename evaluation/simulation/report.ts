import { sumOf, type Usage } from '../../domain/model/usage.ts';
import type { Trial } from './trial.ts';

/** A trial, with the file of its transcript in place of it. */
export type SavedTrial = Omit<Trial, 'transcript'> & { transcript: string | null };

export interface SimulationReport {
  goals: number;
  /** The numbers of goals that passed every trial, that failed at least one, and that lack a verdict. */
  passed: number;
  failed: number;
  undecided: number;
  /** `passed` of `goals`. */
  share: number;
  stopped: string | null;
  usage: Usage;
  trials: SavedTrial[];
}

export function reportOn(trials: SavedTrial[]): SimulationReport {
  const goals = [...new Set(trials.map(({ goal }) => goal))].map((name) =>
    trials.flatMap(({ goal, result }) => (goal === name ? result : [])),
  );
  const passed = goals.filter((results) => results.every((result) => result === 'passed')).length;
  const failed = goals.filter((results) => results.includes('failed')).length;
  return {
    goals: goals.length,
    passed,
    failed,
    undecided: goals.length - passed - failed,
    share: passed / goals.length,
    stopped: trials.find(({ result }) => result === 'stopped')?.reasons[0] ?? null,
    usage: sumOf(trials.map(({ usage }) => usage)),
    trials,
  };
}
