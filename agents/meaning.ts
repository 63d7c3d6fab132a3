import type { Settings } from '../config/settings.ts';
import { STRANGER, withoutKnownSignature, withoutSignature } from '../connectors/mail/signature.ts';
import { Postponed } from '../domain/errors.ts';
import type { Matcher, MatchRequest } from '../domain/routing/matcher.ts';
import type { Ticket } from '../domain/ticket.ts';
import { holdsRequest } from '../matching/courtesies.ts';
import {
  DEFAULT_LOCAL_MODEL,
  type Embedder,
  type Embedders,
  type EmbeddingsSettings,
} from '../matching/embedder.ts';
import { MAX_CONTEXT_MESSAGES } from '../matching/judge.ts';
import { createMatcher, type Models } from '../matching/matcher.ts';
import { availableOn, type Reviews } from '../matching/reviews.ts';
import { Outage, RemoteError } from '../plumbing/http.ts';
import { messagesById, publicMessages } from '../store/messages.ts';
import type { TaskContext } from './context.ts';
import type { ModelContext } from './models/complete.ts';
import { judgeFor } from './models/judge.ts';
import { latestReviews, type NamedEmbedder } from './review-memory.ts';

// Matching by meaning, as a task uses it: the matcher with the configured models, and the text to match.

const MAX_MATCHED_MESSAGES = 20;

export function embedderFor(embedders: Embedders, { models: { embeddings } }: Settings): Embedder | null {
  return embedders.get(toEmbeddingsSettings(embeddings));
}

export function namedEmbedderFor(embedders: Embedders, config: Settings): NamedEmbedder | null {
  const settings = toEmbeddingsSettings(config.models.embeddings);
  const embedder = embedders.get(settings);
  if (!embedder || settings.kind === 'none') return null;
  return { model: settings.model ?? DEFAULT_LOCAL_MODEL, embedder };
}

/** Reads the reviews when they are first wanted, so that every stage of a decision sees the same. */
export function reviewsFor(
  { store, embedders, config }: Pick<TaskContext, 'store' | 'embedders' | 'config'>,
  ticket: Ticket,
): () => Promise<Reviews> {
  let latest: Promise<Reviews['latest']> | undefined;
  return async () => ({
    latest: await (latest ??= latestReviews(store.db, namedEmbedderFor(embedders, config))),
    available: availableOn(config, ticket),
  });
}

export function matcherFor(
  context: ModelContext & Pick<TaskContext, 'embedders'>,
  mayAskJudge: boolean,
  more: Pick<Models, 'onFailure' | 'reviews'> = {},
): Matcher {
  const { config, embedders } = context;
  return createMatcher({
    embedder: embedderFor(embedders, config),
    judge: config.judges.length > 0 && mayAskJudge ? judgeFor(context, 'matching') : null,
    ...more,
  });
}

/** For agents and workflows. */
export function ticketMatcher(context: TaskContext): Matcher {
  return taskMatcher(context, reviewsFor(context, context.ticket));
}

/** Tags are matched without reviews, which only say who should have had a message. */
export function tagMatcher(context: TaskContext): Matcher {
  return taskMatcher(context);
}

/**
 * Past a limit on model calls, a ticket is matched by embeddings alone. If a model is down the task is retried, and
 * only its last try matches without that model.
 */
function taskMatcher(context: TaskContext, reviews?: Models['reviews']): Matcher {
  const onFailure = async (error: unknown): Promise<void> => {
    if (error instanceof Postponed) throw error;
    if (!(error instanceof RemoteError)) return;
    if (!error.lasting && !context.isLastTry) throw error;
    const status = error.status ? `answered ${error.status}` : 'did not answer';
    const cause = `A model that matches by meaning ${status}, so a message was matched without it.`;
    const service = error instanceof Outage ? error.service : 'The embeddings endpoint';
    const isShared = !error.lasting && context.config.policy.outageLimit > 0;
    if (isShared && (await context.outages.report(context, service, cause))) return;
    if (!context.alerts.includes(cause)) context.alerts.push(cause);
  };
  return matcherFor(context, true, { onFailure, reviews });
}

/** The text of these messages, to be matched as one, and the messages before them as context. */
export async function readQuestion(
  { store, ticket }: TaskContext,
  ids: string[],
  subject = ticket.fields.subject,
): Promise<Omit<MatchRequest, 'candidates'>> {
  const [messages, recent] = await Promise.all([
    messagesById(store.db, ticket.id, ids.slice(-MAX_MATCHED_MESSAGES)),
    publicMessages(store.db, ticket.id, MAX_CONTEXT_MESSAGES + Math.min(ids.length, MAX_MATCHED_MESSAGES)),
  ]);
  const context = recent
    .filter(({ id }) => !ids.includes(id))
    .map(({ from, text }) => ({ from: from === 'customer' ? from : ('support' as const), text }));
  return {
    text: requestIn(
      messages.map(({ text }) => text),
      subject,
      context.length === 0,
    ),
    context,
  };
}

/**
 * The text to match. If the messages ask for nothing above what looks like a signature, the request is in a
 * first message's subject, or in those lines after all.
 */
export function requestIn(messages: string[], subject: string | null, isFirst: boolean): string {
  const text = messages.map(withoutSignature).join('\n').trim();
  if (holdsRequest(text)) return text;
  if (subject && (text === '' || isFirst)) return subject;
  return messages
    .map((message) => withoutKnownSignature(message, STRANGER))
    .join('\n')
    .trim();
}

function toEmbeddingsSettings(embeddings: Settings['models']['embeddings']): EmbeddingsSettings {
  if (typeof embeddings === 'string') return { kind: embeddings };
  if ('local' in embeddings) return { kind: 'local', model: embeddings.local };
  return { kind: 'remote', ...embeddings };
}
