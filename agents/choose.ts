import { agentOf } from '../domain/model/config.ts';
import type { TaskOf, TaskResult } from '../domain/model/tasks.ts';
import { chooseAsClassic } from './classic.ts';
import type { TaskContext } from './context.ts';
import { chooseByModel } from './instructions/model.ts';
import { procedureInputOf } from './steps/input.ts';
import { chooseBySteps } from './steps/procedure.ts';

/** A model, a procedure and Classic AI all just choose the next actions. The runner carries them out. */
export async function chooseActions(
  { turn, run }: TaskOf<'choose'>,
  context: TaskContext,
): Promise<TaskResult> {
  if (run.actor.kind === 'classic') return { kind: 'choose', ...(await chooseAsClassic(context, turn, run)) };
  const agent = agentOf(context.config, run.actor);
  if (agent?.instructions !== undefined)
    return { kind: 'choose', ...(await chooseByModel(context, agent, turn, run)) };
  return { kind: 'choose', ...chooseBySteps(run, await procedureInputOf(context, turn, run)) };
}
