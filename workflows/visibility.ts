import { setCurrentDetails, upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import { type Progress, SEARCH_ATTRIBUTES } from './contract.ts';

/** Shows operators where the ticket stands. Only a change costs a history event. */
export function showInTemporalWeb(progress: Progress): void {
  setCurrentDetails(describe(progress));
  if (!progress.searchable) return;
  const pairs = [
    { key: SEARCH_ATTRIBUTES.state, value: progress.state },
    { key: SEARCH_ATTRIBUTES.owner, value: progress.owner },
    { key: SEARCH_ATTRIBUTES.lastAgent, value: progress.lastAgent },
    { key: SEARCH_ATTRIBUTES.needsHuman, value: progress.needsHuman },
  ];
  const shown = workflowInfo().typedSearchAttributes;
  const changed = pairs.filter(({ key, value }) => (shown.get(key) ?? null) !== value);
  if (changed.length > 0) upsertSearchAttributes(changed);
}

function describe({ state, owner, needsHuman, tasks, deadline }: Progress): string {
  const lines = [
    `**${state}**${owner ? `, with ${owner}` : ''}${needsHuman ? '. **Needs a human.**' : ''}`,
    ...tasks.map(({ summary }) => `- ${summary}`),
    ...(deadline ? [`- Timer for ${deadline.for}: ${new Date(deadline.at).toISOString()}`] : []),
  ];
  return lines.join('\n');
}
