import { condition, defineSignal, proxyActivities, setHandler } from '@temporalio/workflow';

const { route, answer, deliver } = proxyActivities({ startToCloseTimeout: '1m' });

/** The least that Temporal needs for a turn: three activities, nothing stored, nothing checked. */
export async function plainTicket(ticketId) {
  const inbox = [];
  setHandler(defineSignal('event'), (event) => void inbox.push(event));
  for (;;) {
    await condition(() => inbox.length > 0);
    const { text } = inbox.shift();
    await route(text);
    await deliver(ticketId, await answer([{ role: 'user', content: text }]));
  }
}
