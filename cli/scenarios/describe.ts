import { explain } from '../../domain/wording/explain.ts';
import type { ScenarioResult } from './play.ts';

/** A line for a scenario that passed. For one that failed, also why, and the decision trail. */
export function describeResult({ name, file, line, passed, failures, trail }: ScenarioResult): string[] {
  if (passed) return [`ok    ${name}`];
  return [
    `FAIL  ${name} (${file}:${line})`,
    ...failures.flatMap((failure) => [
      `  ${file}:${failure.line}: ${failure.message}`,
      ...('expected' in failure
        ? [
            `    expected: ${JSON.stringify(failure.expected)}`,
            `    actual:   ${JSON.stringify(failure.actual)}`,
          ]
        : []),
    ]),
    ...trail.flatMap((step) => [
      `  What happened at line ${step.line}:${step.entries.length > 0 ? '' : ' nothing'}`,
      ...step.entries.flatMap((entry) => {
        const [sentence, ...details] = explain(entry);
        return [`    ${sentence}`, ...details.map((detail) => `      ${detail}`)];
      }),
    ]),
    '',
  ];
}
