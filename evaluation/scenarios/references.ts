import { TRUE_CLAIMS } from '../../agents/checks/checks.ts';
import type { z } from 'zod';
import { allModels } from '../../config/models.ts';
import type { Path, Problem } from '../../config/problems.ts';
import type { ConfigFile } from '../../config/schema/file.ts';
import { CLASSIC_AI } from '../../domain/model/config.ts';
import { layered, realTools, type scenarioFileSchema } from './schema.ts';

/** The errors that show only when a scenario file is compared with its configuration. */
export function referenceProblems(file: z.output<typeof scenarioFileSchema>, config: ConfigFile): Problem[] {
  const problems: Problem[] = [];
  const complain = (path: Path, message: string): void => void problems.push({ path, message });
  const among = (known: string[], what: string) => (path: Path, name: string | undefined) => {
    if (name !== undefined && !known.includes(name)) complain(path, `"${name}" is not ${what}`);
  };
  const idsOf = (items: { id: string }[]): string[] => items.map(({ id }) => id);
  const tool = among(idsOf(config.tools), 'a tool of the configuration');
  const agent = among(idsOf(config.agents), 'an agent of the configuration');
  const speaker = among(
    idsOf([CLASSIC_AI, ...config.agents.filter(({ instructions }) => instructions)]),
    'classic, or an agent with instructions',
  );
  const topic = among(
    [...idsOf([...config.agents, ...config.workflows]), ...config.autoTags.map(({ tag }) => tag)],
    'an agent, a workflow or an automatic tag',
  );
  const judged = among(
    idsOf([TRUE_CLAIMS, ...config.checks.filter(({ judge }) => judge)]),
    'a check with "judge"',
  );

  for (const id of Object.keys(file.tools)) tool(['tools', id], id);
  file.scenarios.forEach(({ name, tools, chat = file.chat ?? 'scripted', steps }, index, all) => {
    const at = ['scenarios', index];
    if (all.findIndex((other) => other.name === name) < index) complain([...at, 'name'], 'is used twice');
    for (const id of Object.keys(tools)) tool([...at, 'tools', id], id);
    const real = realTools({ tools: layered(tools, file.tools) });
    steps.forEach((step, place) => {
      const path = [...at, 'steps', place];
      agent([...path, 'execute'], step.execute);
      agent([...path, 'discard'], step.discard);
      for (const id of Object.keys(step.tools)) {
        tool([...path, 'tools', id], id);
        if (real.includes(id)) complain([...path, 'tools', id], 'is real in this scenario');
      }
      step.means.forEach((id) => topic([...path, 'means'], id));
      step.breaks.forEach((id) => judged([...path, 'breaks'], id));
      step.model.forEach(({ as }, turn) => speaker([...path, 'model', turn, 'as'], as));
      for (const key of ['model', 'means', 'breaks'] as const) {
        if (step[key].length === 0) continue;
        if (chat !== 'scripted') complain([...path, key], `does not go with "chat: ${chat}"`);
        else if (allModels(config.models).length === 0)
          complain([...path, key], 'needs models.chat in the configuration');
      }
    });
  });
  return problems;
}
