import { sumOf, type Usage } from '../../domain/model/usage.ts';
import { describeUsage } from '../scenarios/budget.ts';
import { type Aspect, ASPECTS } from './changes.ts';
import type { Replayed } from './replay.ts';

export interface ReplayReport extends Record<Replayed['result'], number> {
  /** Of the changed and the incomplete, those that could not be played to their end. */
  leftRecord: number;
  /** `before` and `after` are of the same steps. `spent` also has the tickets that did not end. */
  usage: { before: Usage; after: Usage; spent: Usage };
  /** All but the unchanged. */
  tickets: Replayed[];
}

export function reportOn(results: Replayed[], spent: Usage): ReplayReport {
  const count = (wanted: Replayed['result']): number =>
    results.filter(({ result }) => result === wanted).length;
  const compared = results.filter((each) => 'changes' in each);
  return {
    unchanged: count('unchanged'),
    changed: count('changed'),
    incomplete: count('incomplete'),
    error: count('error'),
    stopped: count('stopped'),
    leftRecord: compared.filter(({ leftRecord }) => leftRecord).length,
    usage: {
      before: sumOf(compared.map(({ usage }) => usage.before)),
      after: sumOf(compared.map(({ usage }) => usage.after)),
      spent,
    },
    tickets: results.filter(({ result }) => result !== 'unchanged'),
  };
}

/** Nothing for a ticket that the summary only counts. */
export function describeReplayed(replayed: Replayed): string[] {
  const { ticketId, result } = replayed;
  if (result === 'unchanged' || result === 'stopped') return [];
  if (!('changes' in replayed)) return [`${ticketId}: error`, `  ${replayed.reason}`, ''];
  const { changes, leftRecord, notes, usage } = replayed;
  const [before, after] = [usage.before, usage.after].map(describeUsage);
  return [
    `${ticketId}: ${result}`,
    ...ASPECTS.flatMap((aspect) => (changes[aspect] ? describeChange(aspect, changes[aspect]) : [])),
    ...(before === after ? [] : [`  cost: ${before} -> ${after}`]),
    ...notes.map((note) => `  Note: ${note}`),
    ...(leftRecord
      ? [`  Left the record after ${leftRecord.step} of ${leftRecord.of} steps. ${leftRecord.reason}`]
      : []),
    '',
  ];
}

export function describeReplay(report: ReplayReport): string[] {
  const { unchanged, changed, incomplete, error, stopped, leftRecord, usage, tickets } = report;
  const others = Object.entries({ incomplete, 'with an error': error }).filter(([, count]) => count > 0);
  const counts = [
    `${changed} changed`,
    `${unchanged} unchanged`,
    ...others.map(([what, count]) => `${count} ${what}`),
  ];
  const stop = tickets.find(({ result }) => result === 'stopped');
  return [
    `${counts.join(', ')}.${leftRecord > 0 ? ` ${leftRecord} left the record.` : ''}`,
    ...(stop && 'reason' in stop ? [`${stopped} not replayed. ${stop.reason}`] : []),
    `Cost: ${describeUsage(usage.before)} as recorded, ${describeUsage(usage.after)} as replayed.`,
    ...(usage.spent.inputTokens > usage.after.inputTokens
      ? [`In all, this run used ${describeUsage(usage.spent)}.`]
      : []),
  ];
}

function describeChange(aspect: Aspect, { before, after }: { before: string[]; after: string[] }): string[] {
  if (aspect === 'owners')
    return [`  owners: ${[before, after].map((ids) => ids.join(', ') || 'nobody').join(' -> ')}`];
  const lines = [
    ...without(before, after).map((line) => `    - ${line}`),
    ...without(after, before).map((line) => `    + ${line}`),
  ];
  return lines.length > 0 ? [`  ${aspect}:`, ...lines] : [`  ${aspect}: the same, in another order`];
}

/** Each of `others` takes one equal line away. */
function without(lines: string[], others: string[]): string[] {
  const left = [...lines];
  for (const other of others) if (left.includes(other)) left.splice(left.indexOf(other), 1);
  return left;
}
