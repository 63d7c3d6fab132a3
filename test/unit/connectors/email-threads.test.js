import { MailThread } from '../../../connectors/email/thread.ts';
import { Desk, HELP, settings } from '../../support/mailbox-stand-in.js';

const [ANN, BOB] = ['ann@people.example', 'bob@people.example'];

let desk;
beforeEach(() => (desk = new Desk()).poll());

test("a teammate's reply to the customer's second address is a reply", async () => {
  await desk.gets('first', ANN, HELP);
  await desk.gets('home', 'ann@home.example', HELP, ['first']);
  expect(await desk.gets('sam', HELP, 'ann@home.example', ['first', 'home'])).toMatchObject({
    from: 'teammate',
    private: false,
  });
});

test.each(['noreply@shop.example', 'orders@shop.example'])(
  "those who answer a copy of the shop's mail from %s get a ticket each",
  async (from) => {
    await desk.gets('circular', from, 'everybody@shop.example');
    const [ann, bob] = [
      await desk.gets('ann', ANN, HELP, ['circular']),
      await desk.gets('bob', BOB, HELP, ['circular']),
    ];
    expect(ann.ticket.customer.email).toBe(ANN);
    expect(bob.ticket.customer.email).toBe(BOB);
  },
);

test("reading a thread does not bring in another ticket's mails", async () => {
  const { ticketId } = await desk.gets('ann', ANN, HELP, ['circular']);
  await desk.gets('bob', BOB, `${HELP}, ${ANN}`, ['circular']);
  await desk.gets('secret', BOB, HELP, ['circular', 'bob']);
  const thread = await MailThread.load(settings, desk.memory, ticketId);
  expect((await thread.take(desk.mails)).map(({ subject }) => subject)).toEqual(['ann']);
});

test('a form that gives every mail one Message-ID mixes nobody up', async () => {
  const same = { 'Message-ID': '<form@a>' };
  await desk.gets('ann', ANN, HELP, [], same);
  const { ticketId } = await desk.gets('bob', BOB, HELP, [], same);
  expect(await desk.gets('sam', HELP, BOB, ['form'])).toMatchObject({ ticketId, private: false });
  expect(await desk.gets('again', BOB, HELP, ['form', 'sam'])).toMatchObject({ ticketId, private: false });
});

test("a supplier's answer is private even before the forward has been seen", async () => {
  await desk.gets('first', ANN, HELP);
  expect(await desk.gets('price', 'sales@supplier.example', HELP, ['first', 'forward'])).toMatchObject({
    private: true,
  });
});

test('behind a group that rewrites From, the customer stays the customer', async () => {
  await desk.gets('first', HELP, HELP, [], { 'Reply-To': ANN });
  expect((await desk.gets('yes', HELP, HELP, ['first'], { 'Reply-To': ANN })).thirdParty).toBeUndefined();
  expect((await desk.gets('me', BOB, HELP, ['first'], { 'Reply-To': ANN })).thirdParty).toBe(true);
});

test('a refused download is tried again', async () => {
  desk.refusals = 1;
  expect(await desk.gets('first', ANN, HELP)).toBeUndefined();
  expect(await desk.poll()).toMatchObject([{ text: 'first' }]);
});

test('a mail that is never given is flagged, is not answered, and holds up no other', async () => {
  desk.refusals = 6;
  await desk.add('broken', ANN, HELP);
  await desk.add('fine', BOB, HELP);
  for (let count = 0; count < 5; count++) await desk.poll();
  expect(await desk.poll()).toMatchObject([{ automated: true }, { text: 'fine', automated: false }]);
  expect(desk.flagged).toEqual(['broken']);
});

test('a mail whose ticket was erased is flagged', async () => {
  desk.memory.keep = async () => {};
  expect(await desk.gets('late', ANN, HELP, ['first'])).toBeUndefined();
  expect(desk.flagged).toEqual(['late']);
});
