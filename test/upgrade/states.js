import { calls } from '../support/model-stand-in.js';

// Tickets as a release leaves them, and how each must go on. Only add to this: every recording relies on it.

const consults = (id) => calls('consult', { agent: id, task: 'Look into it.' });
const on = (channel) => ({ filters: { channel } });

/** The deadlines are far off, so that a recording does not expire. */
export const CONFIG = {
  models: {
    embeddings: 'none',
    chat: { baseUrl: '${MODEL_URL}', apiKey: '${MODEL_KEY}', model: 'stand-in' },
  },
  policy: { followUpWindow: '10y', pauseLimit: '10y' },
  connectors: { id: 'desk', type: 'webhook', url: '${DESK_URL}', secret: '${DESK_SECRET}' },
  tools: [
    { id: 'refund', http: { method: 'POST', url: '${DESK_URL}/refund' }, confirm: 'Sure?', approval: true },
    { id: 'credit', http: { method: 'POST', url: '${DESK_URL}/credit' }, timeout: '5m' },
  ],
  agents: [
    { id: 'refunder', ...on('refund'), steps: [{ call: 'refund' }, { reply: 'Refunded.' }] },
    { id: 'creditor', ...on('credit'), steps: [{ call: 'credit' }, { reply: 'Credited.' }] },
    {
      id: 'proposer',
      ...on('propose'),
      mode: 'suggest',
      steps: [{ call: 'credit' }, { reply: 'Credited.' }],
    },
    {
      id: 'asker',
      ...on('ask'),
      steps: [{ ask: 'Which order?', save: 'order' }, { reply: 'Found {{ order.value }}.' }],
    },
    { id: 'tracker', ...on('track'), steps: { reply: 'Friday.' }, onFollowUp: { reply: 'The link.' } },
    { id: 'drafter', ...on('draft'), mode: 'suggest', steps: { reply: 'A draft.' } },
    { id: 'router', ...on('route'), instructions: 'Route.', plans: true, specialists: ['gate', 'check'] },
    { id: 'gate', consultOnly: true, steps: [{ approval: 'May I?' }, { reply: 'Approved.' }] },
    { id: 'check', consultOnly: true, instructions: 'Check.' },
  ],
};

const writes = (ticket) => ticket.customer('12');
const approves = async (ticket) =>
  ticket.event({ type: 'approval.decided', pauseId: (await ticket.view()).pause.id, approved: true });
const executes = async (ticket) =>
  ticket.event({ type: 'intent.execute', intentId: (await ticket.view()).intents[0].id });
const agrees = (ticket) => ticket.customer('Yes');
const steps = ['gate', 'check'].map((agent) => ({ agent, task: 'Look into it.' }));

/** `before` is the model's script, where a call that never returns is in flight at the upgrade. Then it says "It is fine." */
export const STATES = {
  paused: { channel: 'ask', state: 'paused', goOn: writes, replies: ['Found 12.'] },
  'follow-up': { channel: 'track', state: 'follow_up', goOn: writes, replies: ['The link.'] },
  'taken-over': {
    channel: 'ask',
    also: (ticket) => ticket.teammate('Mine'),
    state: 'taken_over',
    goOn: writes,
    replies: [],
  },
  suggested: {
    channel: 'draft',
    state: 'idle',
    goOn: executes,
    replies: ['A draft.'],
  },
  'proposed-call': { channel: 'propose', state: 'idle', goOn: executes, replies: ['Credited.'] },
  confirming: {
    channel: 'refund',
    state: 'paused',
    goOn: (ticket) => agrees(ticket).then(() => approves(ticket)),
    replies: ['Refunded.'],
  },
  approving: { channel: 'refund', also: agrees, state: 'paused', goOn: approves, replies: ['Refunded.'] },
  'taken-back': {
    channel: 'refund',
    also: (ticket) => agrees(ticket).then(() => ticket.customer('Stop')),
    state: 'paused',
    goOn: approves,
    replies: ['Sure?'],
  },
  'mid-write': {
    channel: 'credit',
    hangsAt: '/credit',
    state: 'working',
    goOn: (ticket) => ticket.update({ team: 'support' }),
    // It has arrived, so it is not sent again, and the team is told.
    replies: [],
    note: 'may or may not have been carried out',
  },
  'mid-plan': {
    channel: 'route',
    before: [calls('propose_plan', { steps })],
    state: 'paused',
    goOn: approves,
    replies: ['It is fine.'],
  },
  'mid-consultation': {
    channel: 'route',
    before: [consults('check'), () => new Promise(() => {})],
    state: 'working',
    goOn: (ticket) => ticket.update({ team: 'support' }),
    replies: ['It is fine.'],
  },
};
