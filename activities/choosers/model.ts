import type { ChatCompletion, ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { Agent } from '../../domain/config.ts';
import type { Message } from '../../domain/events.ts';
import type { Action } from '../../domain/runner/actions.ts';
import type { DialogueItem, Run, Turn } from '../../domain/runner/run.ts';
import { idsOf } from '../../domain/ticket.ts';
import { messagesById, publicMessages } from '../../store/messages.ts';
import { complete } from '../models/chat.ts';
import type { TaskContext } from '../services.ts';
import { withNews } from './dialogue.ts';
import { actionFor, type FunctionCall, functionsFor } from './functions.ts';
import { systemPrompt } from './prompt.ts';
import type { Choice } from './steps.ts';
import { presenterOf } from './transcript.ts';

const MAX_EARLIER_MESSAGES = 20;
const MAX_CALLS_AT_ONCE = 16;

/** One model call: its function calls become actions, and plain text is the final reply. */
export async function chooseByModel(
  context: TaskContext,
  agent: Agent,
  turn: Turn,
  run: Run,
): Promise<Choice> {
  const { config } = context;
  const dialogue = withNews(run.memory.dialogue, run.news);
  const tools = functionsFor(config, agent, run.brief !== null);
  const answer = await complete(context, run.actor, run.brief ? 'consultation' : 'turn', {
    messages: [
      { role: 'system', content: systemPrompt(context, agent, run) },
      ...(await conversation(context, turn, run, dialogue)),
    ],
    ...(tools.length > 0 && { tools }),
  });

  const calls = callsIn(answer);
  const text = answer.message.content?.trim() || null;
  const actions =
    calls.length > 0 ? calls.map((call) => actionFor(config, agent, call)) : finalActions(answer, text ?? '');
  return { actions, memory: { ...run.memory, dialogue: [...dialogue, { role: 'model', text, calls }] } };
}

function finalActions({ finish_reason }: ChatCompletion.Choice, text: string): Action[] {
  if (finish_reason === 'length') return [{ type: 'fail', reason: 'its answer was cut off' }];
  // Small models, and servers without tool support, write a function call out as text.
  if (/<\/?(tool_call|function)\b|^(```\w*\s*)?[[{\s]+"(name|function|tool)\w*"\s*:/i.test(text)) {
    return [{ type: 'fail', reason: 'it wrote a function call as text' }];
  }
  return [{ type: 'reply', text }, { type: 'end' }];
}

function callsIn({ message }: ChatCompletion.Choice): FunctionCall[] {
  const calls = (message.tool_calls ?? []).filter((call) => 'function' in call).slice(0, MAX_CALLS_AT_ONCE);
  return calls.map(({ id, function: { name, arguments: args } }, index) => ({
    // Outcomes are matched by id, and some servers repeat or omit it.
    id: id && calls.findIndex((other) => other.id === id) === index ? id : `call_${index}`,
    name,
    arguments: typeof args === 'string' ? args : JSON.stringify(args ?? {}),
  }));
}

/** What was said before this run's dialogue began, a specialist's task, and then the dialogue. */
async function conversation(
  { store, ticket, config }: TaskContext,
  turn: Turn,
  run: Run,
  dialogue: DialogueItem[],
): Promise<ChatCompletionMessageParam[]> {
  const givenIds = run.brief
    ? turn.messageIds
    : dialogue.flatMap((item) => (item.role === 'customer' ? item.messageIds : []));
  const [given, recent] = await Promise.all([
    messagesById(store.db, ticket.id, givenIds),
    publicMessages(store.db, ticket.id, MAX_EARLIER_MESSAGES + ticket.waiting.length + 2 * givenIds.length),
  ]);
  const notYetGiven = new Set(idsOf(ticket.waiting).filter((id) => !givenIds.includes(id)));
  const known = recent.filter(({ id }) => !notYetGiven.has(id));
  const firstGiven = known.findIndex(({ id }) => givenIds.includes(id));
  const earlier = run.brief ? known : known.slice(0, Math.max(0, firstGiven)).slice(-MAX_EARLIER_MESSAGES);
  const between =
    turn.proposed && !run.brief ? saidBetween(known, given, dialogue, run) : new Map<string, Message[]>();
  const shown = run.brief ? earlier : [...earlier, ...given, ...[...between.values()].flat()];
  const present = presenterOf(shown, config.chat?.images ?? false);

  const own = dialogue.flatMap((item): ChatCompletionMessageParam[] => {
    if (item.role === 'customer') {
      const messages = given.filter(({ id }) => item.messageIds.includes(id));
      return messages.flatMap((message) => [...(between.get(message.id) ?? []), message]).map(present);
    }
    if (item.role === 'result') return [{ role: 'tool', tool_call_id: item.callId, content: item.text }];
    const toolCalls = item.calls.map(({ id, ...call }) => ({
      id,
      type: 'function' as const,
      function: withValidJson(call),
    }));
    return [
      { role: 'assistant', content: item.text, ...(toolCalls.length > 0 && { tool_calls: toolCalls }) },
    ];
  });
  const task =
    run.brief &&
    `Your task, from the agent handling this ticket: ${run.brief.task || 'Help with the above.'}`;
  return [...earlier.map(present), ...(task ? [{ role: 'user' as const, content: task }] : []), ...own];
}

/**
 * Teammates and owners go on talking while an agent only suggests. This gives what they said before each
 * given message but the first. The agent's own executed replies are in its dialogue already.
 */
function saidBetween(
  known: Message[],
  given: Message[],
  dialogue: DialogueItem[],
  run: Run,
): Map<string, Message[]> {
  const hasSpoken = dialogue.some((item, index) => index > 0 && item.role === 'customer');
  const isOwn = ({ from, author }: Message): boolean =>
    hasSpoken && from === 'bot' && author === run.actor.id;
  const places = given.map(({ id }) => known.findIndex((message) => message.id === id));
  return new Map(
    given.slice(1).map(({ id }, index) => {
      const said = known.slice((places[index] ?? -1) + 1, Math.max(0, places[index + 1] ?? 0));
      return [id, said.filter((message) => !isOwn(message))];
    }),
  );
}

/** Some servers refuse a history in which the model's own arguments are not JSON. */
function withValidJson(call: Omit<FunctionCall, 'id'>): Omit<FunctionCall, 'id'> {
  try {
    JSON.parse(call.arguments);
    return call;
  } catch {
    return { ...call, arguments: '{}' };
  }
}
