import { embedderFor } from '../../agents/meaning.ts';
import type { Assembly } from '../../baton.ts';
import {
  countExamplesAmong,
  loadMeasuredConfig,
  type MeasuredConfigOptions,
  readMessages,
} from './measured-config.ts';
import { type EvalReport, summarize } from './report.ts';
import { countReviewedAmong, type ReviewOptions, splitOffReviews, toReviews } from './reviews.ts';
import { prepare, type Routed, routeMessage } from './route-message.ts';

const PROGRESS_INTERVAL_MS = 2000;
const MAX_WARNINGS = 20;

export interface EvalOptions extends MeasuredConfigOptions, ReviewOptions {
  precision: number;
}

/** Routes every message of a labelled file. `tell` gets progress and warnings. */
export async function evaluate(
  baton: Assembly,
  file: string,
  options: EvalOptions,
  tell: (line: string) => void,
): Promise<EvalReport> {
  const warned = new Set<string>();
  const warn = (line: string): void => {
    if (warned.has(line) || warned.size === MAX_WARNINGS) return;
    warned.add(line);
    tell(`Warning: ${line}`);
  };
  const config = await loadMeasuredConfig(baton, options, warn);
  const { messages, reviewed } = await splitOffReviews(await readMessages(file, config), config, options);
  const copies = countExamplesAmong(messages, config);
  if (copies > 0)
    warn(`Messages that are also a trigger's example flatter the figures. There are ${copies}.`);
  const repeats = countReviewedAmong(messages, reviewed);
  if (repeats > 0) warn(`Messages in the same words as a review simply follow it. There are ${repeats}.`);

  const { embedders } = baton;
  const outcomes: Routed[] = [];
  let progress = 'Embedding the triggers';
  tell(progress);
  const start = Date.now();
  const ticker = setInterval(
    () => tell(`${progress} (${Math.round((Date.now() - start) / 1000)} s)`),
    PROGRESS_INTERVAL_MS,
  );
  try {
    await prepare({ config, embedders });
    progress = 'Embedding the reviews';
    const reviews = await toReviews(embedderFor(embedders, config), reviewed);
    const evaluation = { config, embedders, reviews, warn };
    for (const message of messages) {
      progress = `Deciding message ${outcomes.length + 1} of ${messages.length}`;
      outcomes.push(await routeMessage(evaluation, message));
    }
  } finally {
    clearInterval(ticker);
  }
  return summarize(outcomes, {
    bar: config.policy.confidence.agent,
    reviews: reviewed.length,
    chatModelUsed: config.judges.length > 0,
    targetPrecision: options.precision,
  });
}
