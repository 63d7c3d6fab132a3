import type { ChatModel } from '../../config/schema/models.ts';
import type { Actor } from '../../domain/model/config.ts';
import { priced } from '../../domain/model/usage.ts';
import { describeFailure, Outage, RemoteError } from '../../plumbing/http.ts';
import { ModelError } from '../../plumbing/openai.ts';
import type { TaskContext } from '../context.ts';
import { NoRoom } from './capacity.ts';
import { cleanText } from './gate.ts';
import type { Completion, Prompt } from './prompt.ts';
import { serviceOf } from './request.ts';
import { traceModelCall } from './tracing.ts';

export type ModelContext = Pick<TaskContext, 'config' | 'providers' | 'signal' | 'entries'> &
  Partial<Pick<TaskContext, 'outages' | 'world' | 'ticket' | 'beforeModelCall'>>;

interface CallOptions {
  /** A model, and then its fallbacks. */
  models: ChatModel[];
  actor: Actor | null;
  purpose: string;
}

/** One try with each model until one answers, whose tokens join the history. Further tries are Temporal's. */
export async function complete(
  { config, providers, outages, world, ticket, signal, entries, beforeModelCall }: ModelContext,
  { models, actor, purpose }: CallOptions,
  prompt: Prompt,
): Promise<Completion> {
  beforeModelCall?.();
  const failures: Error[] = [];
  for (const model of models) {
    try {
      const completion = await traceModelCall({ model, prompt, purpose, secrets: config.secrets }, () =>
        providers.ask(model, prompt, signal),
      );
      const fallbackFor = failures.map((failure) => describeFailure(failure, config.secrets)).join('; ');
      const usage = priced(completion.counts, model.price);
      const calls = completion.calls.map(({ id: _id, ...call }) => call);
      entries.push({
        type: 'model.called',
        actor,
        purpose,
        tokens: usage.inputTokens + usage.outputTokens,
        ...usage,
        ...(usage.cost === 0 && { isFree: true }),
        model: model.name,
        ...(fallbackFor && { fallbackFor }),
        ...(actor && !completion.flaw && { said: { text: cleanText(completion.text), calls } }),
      });
      await outages?.end(serviceOf(model));
      return completion;
    } catch (error) {
      if (!(error instanceof RemoteError || error instanceof NoRoom)) throw error;
      if (error instanceof RemoteError) error.isModel = true;
      failures.push(error);
      // It will not pass by itself, and a fallback that answers would hide it.
      if (hasFault(error) && model !== models.at(-1) && world && ticket)
        await outages?.report(
          { world, ticket },
          error.service,
          `${error.summary}. Its fallback is asked instead.`,
        );
    }
  }
  // If any model was only busy or down, that failure is thrown, so that the task is tried again.
  throw (
    failures.find((failure) => failure instanceof NoRoom) ??
    failures.find((failure) => failure instanceof Outage) ??
    failures.findLast(hasFault) ??
    failures[0] ??
    new RemoteError('No chat model is configured', { lasting: true })
  );
}

function hasFault(failure: Error): failure is ModelError {
  return failure instanceof ModelError && failure.fault !== null;
}
