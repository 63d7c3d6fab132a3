import type { Actor, Config } from '../config.ts';
import { whyNoOwner } from '../ownership/blockers.ts';
import { ownerOf, type Ticket } from '../ticket.ts';
import type { Stage } from './decision.ts';
import { entrantsOf, interruptersOf, ROUTING_ORDER } from './route.ts';

interface PossibleOwner extends Actor {
  stage: Stage;
}

/** Who could answer the next customer message, in the order in which they would be asked. */
export function whoCouldAnswer(config: Config, ticket: Ticket): PossibleOwner[] {
  if (whyNoOwner({ config }, ticket)) return [];
  const owner = ownerOf(ticket);
  const interrupters = interruptersOf(config, ticket).flatMap(({ kind, id, stage, whyOut }) =>
    whyOut ? [] : { kind, id, stage },
  );
  if (owner) return [...interrupters, { ...owner, stage: 'existing' }];
  const eligible = entrantsOf(config, ticket).filter(({ whyOut }) => whyOut === null);
  const ordered = ROUTING_ORDER.flatMap((stage) => eligible.filter((entrant) => entrant.stage === stage));
  // One that takes any message leaves nothing for those behind it.
  const last = ordered.findIndex(({ stage }) => stage === 'exact' || stage === 'catch_all');
  return ordered
    .slice(0, last === -1 ? undefined : last + 1)
    .map(({ kind, id, stage }) => ({ kind, id, stage }));
}
