import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/until.js';
import { TOKEN } from './cluster.js';

const SEND_LIMIT_MS = 180_000;
const RETRY_MS = 500;

/** What happens on one ticket: bursts of customer messages, some sent twice, and a teammate who steps in. */
export function scriptFor(random) {
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  return Array.from({ length: pick(2, 3, 4) }, (_, index) => ({
    pauseMs: pick(0, 100, 400, 1500, 4000),
    wishes: Array.from({ length: pick(1, 1, 1, 2, 4) }, () => pick('answer', 'answer', 'ask', 'call')),
    isRepeated: random() < 0.3,
    isTeammate: index > 0 && random() < 0.25,
  }));
}

/** A helpdesk that sends each event until it gets a 202. `sent` is everything that went in. */
export function helpdeskAt(url) {
  const sent = [];
  const call = (path, init) =>
    fetch(`${url}/v1/tickets/${path}`, {
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
      signal: AbortSignal.timeout(10_000),
      ...init,
    });
  const persistently = (attempt) =>
    until(async () => (await attempt().catch(() => false)) || sleep(RETRY_MS, false), SEND_LIMIT_MS);
  const post = (ticketId, event) =>
    persistently(
      async () =>
        (await call(`${ticketId}/events`, { method: 'POST', body: JSON.stringify(event) })).status === 202,
    );
  const view = (ticketId) =>
    persistently(async () => {
      const response = await call(ticketId);
      return response.status === 404 ? { messages: [] } : response.ok && response.json();
    });

  async function send(ticketId, from, words, isRepeated) {
    const id = `#${sent.length}`;
    const message = { ticketId, id, from, sentAt: Date.now() };
    sent.push(message);
    const event = {
      id,
      type: 'message',
      from,
      text: `${words} ${id}`,
      at: new Date(message.sentAt).toISOString(),
    };
    await post(ticketId, event);
    if (isRepeated) await post(ticketId, event);
    return message;
  }

  /** Notes by when the ticket shows the reply. One that never shows is found to be lost. */
  async function takeOver(ticketId, isRepeated) {
    const message = await send(ticketId, 'teammate', 'Teammate', isRepeated);
    const isShown = async () =>
      (await view(ticketId)).messages.some(({ id }) => id === message.id) || sleep(100, false);
    await until(isShown, 60_000).then(
      () => (message.recordedAt = Date.now()),
      () => {},
    );
  }

  async function play(ticketId, script) {
    for (const { pauseMs, wishes, isRepeated, isTeammate } of script) {
      await sleep(pauseMs + 2);
      if (isTeammate) await takeOver(ticketId, isRepeated);
      else await Promise.all(wishes.map((wish) => send(ticketId, 'customer', wish, isRepeated)));
    }
  }
  return { sent, send, play, view };
}
