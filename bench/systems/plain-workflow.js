import { condition, defineSignal, proxyActivities, setHandler } from '@temporalio/workflow';

const { route, answer, chooseStep, getOrder, deliver } = proxyActivities({ startToCloseTimeout: '1m' });

/** The least that Temporal needs for a turn: three activities, nothing stored, nothing checked. */
export function plainTicket(ticketId) {
  return forEachMessage(async (text) => {
    await route(text);
    await deliver(ticketId, await answer([{ role: 'user', content: text }]));
  });
}

/** An activity for each model call, each tool call and the reply. It does not route, and forgets earlier turns. */
export function plainToolLoop(ticketId) {
  return forEachMessage(async (text) => {
    const messages = [{ role: 'user', content: text }];
    let step = await chooseStep(messages);
    while (step.tool_calls) {
      const [call] = step.tool_calls;
      const content = await getOrder(JSON.parse(call.function.arguments));
      messages.push(step, { role: 'tool', tool_call_id: call.id, content });
      step = await chooseStep(messages);
    }
    await deliver(ticketId, step.content);
  });
}

async function forEachMessage(takeTurn) {
  const inbox = [];
  setHandler(defineSignal('event'), (event) => void inbox.push(event));
  for (;;) {
    await condition(() => inbox.length > 0);
    await takeTurn(inbox.shift().text);
  }
}
