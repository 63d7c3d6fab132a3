import assert from 'node:assert/strict';
import { pendingTasks } from '../../../../domain/model/tasks.ts';
import { intentViews } from '../../../../domain/views/intents.ts';

const isOpen = ({ state, visibility }) => state !== 'terminated' && visibility !== 'soft_deleted';

function oneOpenIntentAndOneLivePlan() {
  return {
    afterStep({ after, world }) {
      const open = intentViews(world.config, after).filter(
        (intent) => isOpen(intent) && intent.kind !== 'step',
      );
      const keys = open.map(({ agent, contract }) => `${agent} ${contract}`);
      assert.equal(new Set(keys).size, keys.length, `two open intents among: ${keys.join(', ')}`);
      assert(open.filter(({ kind }) => kind === 'plan').length <= 1, 'two live plans');
    },
  };
}

function nothingComesBack() {
  const last = new Map();
  return {
    afterStep({ after, world }) {
      for (const intent of intentViews(world.config, after)) {
        const before = last.get(intent.id);
        if (before?.visibility === 'soft_deleted')
          assert.deepEqual(
            [intent.visibility, intent.state],
            [before.visibility, before.state],
            'it came back',
          );
        if (before?.state === 'terminated') assert.equal(intent.state, 'terminated', 'it was revived');
        last.set(intent.id, intent);
      }
    },
  };
}

function nothingHiddenExecutes() {
  return {
    afterStep({ after, world }) {
      const shown = intentViews(world.config, after).filter(({ visibility }) => visibility === 'shown');
      for (const { turn, run } of pendingTasks(after)) {
        if (!['owner', 'execution'].includes(turn?.role) || run.actor.kind !== 'agent') continue;
        assert(
          shown.some(({ id }) => id === run.intentId),
          `${run.actor.id} works without a shown intent`,
        );
      }
    },
  };
}

function nothingActsUnreviewed() {
  let executing = false;
  return {
    afterStep({ after, entries }) {
      for (const { type, role, actor } of entries) {
        if (type === 'started' && role === 'execution') executing = true;
        if (type === 'started' && role === 'owner')
          assert.notEqual(actor.id, 'drafter', 'it owns the ticket');
      }
      for (const { kind, turn, call, delivery } of pendingTasks(after)) {
        if (kind === 'call' && turn.role === 'proposal') assert.equal(call.tool, 'lookup', 'a draft writes');
        if (delivery?.by?.id === 'drafter' && delivery.action.type !== 'note')
          assert(executing, 'a draft speaks');
      }
      executing &&= after.baton.turn?.role === 'execution' || after.outbox.length > 0;
    },
  };
}

function nothingStaysInProgress() {
  return {
    atRest({ ticket, world }) {
      const going = intentViews(world.config, ticket).filter(({ state }) => state === 'in_progress');
      const agents = going.filter(({ kind }) => kind !== 'plan').map(({ agent }) => agent);
      if (!('pause' in ticket.baton) && ticket.baton.state !== 'follow_up')
        assert.deepEqual(
          agents.filter((agent) => agent !== 'drafter'),
          [],
          'in progress without the baton',
        );
    },
  };
}

function noStepIsDoneWithoutItsReport() {
  let reports = 0;
  return {
    afterStep({ after, entries, world }) {
      reports += entries.filter(({ type, outcome }) => type === 'consulted' && outcome.ok).length;
      const done = intentViews(world.config, after).filter(({ executed }) => executed);
      assert(done.length <= reports, 'a step is executed, and its specialist never reported');
    },
  };
}

export const INTENT_CHECKERS = [
  noStepIsDoneWithoutItsReport,
  oneOpenIntentAndOneLivePlan,
  nothingComesBack,
  nothingHiddenExecutes,
  nothingActsUnreviewed,
  nothingStaysInProgress,
];
