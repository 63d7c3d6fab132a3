import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { signalTicket, temporalTargetFrom } from '../../client/temporal.ts';
import { newTicket } from '../../domain/model/ticket.ts';
import { everythingStored, historyText, rowsText } from '../../testing/everything-stored.ts';
import { useConnectedBaton } from '../support/helpdesks/connected.js';
import { paymenter } from '../support/helpdesks/paymenter.js';
import { until } from '../support/until.js';

const rig = useConnectedBaton(paymenter);
const { baton } = rig;

const WRITTEN = 'My card is 5105 1051 0510 5100';
const MASKED = 'My card is **** **** **** 5100';
const LEAK = '1051 0510';

const runExpiry = () => baton.temporal.schedule.getHandle(`${baton.taskQueue}-expiry`).trigger('BUFFER_ONE');
const texts = async (ticket) => (await ticket.view()).messages.map(({ text }) => text);

describe('policy.redact', () => {
  beforeEach(() =>
    rig.agent({ reply: 'Pay to DE89 3704 0044 0532 0130 00' }, { policy: { redact: ['card', 'iban'] } }),
  );

  test("masks what a poll and a catch-up read, and not the shop's own reply", async () => {
    const ticket = rig.ticket();
    // No poll reports the bot's posts, so only the catch-up finds this one.
    ticket.add('own', `You said: ${WRITTEN}`, { at: Date.now() - 600_000 });
    await ticket.write('customer', WRITTEN);
    expect(await texts(ticket.here)).toEqual([
      `You said: ${MASKED}`,
      MASKED,
      expect.stringContaining('DE89'),
    ]);
    expect(ticket.replies().at(-1)).toBe('Pay to DE89 3704 0044 0532 0130 00');
    expect(await everythingStored(baton, [ticket.here.id])).not.toContain(LEAK);
  });

  test('masks a plain signal that is recovered from an ended run', async () => {
    const ticket = baton.ticket();
    await baton.worker.stop();
    const note = { id: 'unread', type: 'message', from: 'teammate', private: true, text: WRITTEN };
    await signalTicket(baton.temporal, baton.taskQueue, ticket.id, note, { kinds: [] });
    await ticket.workflow.terminate();
    await baton.startWorker();
    await until(async () => (await runExpiry(), (await ticket.history('message')).length > 0));
    expect(await historyText(ticket.workflow)).toContain(MASKED);
  });
});

describe('erasing a customer', () => {
  const erase = async (customer, gateway) =>
    (await fetch(`${gateway.url}/v1/customers/${customer}`, { method: 'DELETE' })).json();

  test('is finished by the expiry Schedule when Temporal did not take the request', async () => {
    const customer = { id: randomUUID() };
    const tickets = [baton.ticket(), baton.ticket()];
    for (const ticket of tickets) await ticket.teammate('To be forgotten', { ticket: { customer } });
    const gateway = await baton.startGateway({
      temporal: { ...temporalTargetFrom(baton.env), namespace: 'missing' },
    });
    const answer = await erase(customer.id, gateway).finally(gateway.stop);
    expect(answer.tickets).toBe(2);
    await runExpiry();
    await until(async () => !(await rowsText(baton)).includes(customer.id), 100_000);
    expect(
      await everythingStored(
        baton,
        tickets.map(({ id }) => id),
      ),
    ).not.toContain('To be forgotten');
  }, 120_000);

  test('hides 5,000 tickets before it answers', async () => {
    await baton.worker.stop();
    const { fields, ...rest } = newTicket('many', 'key');
    const ticket = JSON.stringify({ ...rest, fields: { ...fields, customer: { id: 'many' } } });
    await sql`
      insert into tickets (id, revision, ticket, updated_at)
      select ${baton.taskQueue} || n, 1, ${ticket}, now() from generate_series(1, 5000) as n`.execute(
      baton.store.db,
    );
    expect((await erase('many', baton.gateway)).tickets).toBe(5000);
    expect((await (await fetch(`${baton.gateway.url}/v1/customers/many/export`)).json()).tickets).toEqual([]);
  });
});
