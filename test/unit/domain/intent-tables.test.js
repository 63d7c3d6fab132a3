import { PLAN, testIntentTables } from '../../support/intent-tables.js';
import { Autopilot } from './autopilot.js';
import { configFrom, END, reply } from './scenario.js';

testIntentTables(() => {
  const ticket = new Autopilot({});
  ticket.models.planner = () => [{ type: 'plan', ref: 'plan', steps: PLAN }];
  return {
    configure: (agents) =>
      ticket.configs.push(
        configFrom({ agents, workflows: [], classic: undefined }, ticket.configs.length + 1),
      ),
    customer: (fields) => ticket.customerWrites(`m${ticket.now}`, { ticket: fields }).run(),
    update: (fields) => ticket.updated(fields).run(),
    async command(event) {
      const refusal = ticket.refusal(event);
      await ticket.event(event).run();
      return refusal?.kind ?? 'accepted';
    },
    intents: () => ticket.intents,
    plannerWill: () => (ticket.models.planner = () => [reply(), END]),
  };
});
