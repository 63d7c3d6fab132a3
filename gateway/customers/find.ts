import { type CustomerTicket, ticketsOfCustomer } from '../../store/customers.ts';
import type { Database } from '../../store/database.ts';
import { HttpProblem } from '../problems.ts';

const MAX_TICKETS = 100_000;
const MAX_OTHER_NAMES = 20;
/** Selects the tickets that have no connector. No connector can have this id. */
export const NO_CONNECTOR = ':none';

export interface FoundCustomer {
  /** The id or address that was asked for. */
  customer: string;
  ticketIds: string[];
  /** Other ids and addresses on those tickets, under which there are more. */
  related: { customer: string; tickets: number }[];
}

/**
 * Finds the tickets that have exactly this id or address. Other ids and addresses on them are only reported,
 * for a person to decide about, since anybody can type somebody else's address into a form.
 */
export async function findCustomer(
  db: Database,
  customer: string,
  connector?: string,
): Promise<FoundCustomer> {
  const all = await ticketsOfCustomer(db, customer, MAX_TICKETS + 1);
  if (all.length > MAX_TICKETS)
    throw new HttpProblem(
      409,
      `More than ${MAX_TICKETS} tickets have this id or address, so it is not one person's.`,
    );
  const tickets = all.filter((ticket) => connector === undefined || connectorOf(ticket) === connector);
  requireOnePerson(customer, tickets);
  return {
    customer,
    ticketIds: tickets.map(({ id }) => id),
    related: await relatedTo(db, customer, tickets),
  };
}

/** Each helpdesk numbers its own customers. Only an address shows that two of them mean the same person. */
function requireOnePerson(customer: string, tickets: CustomerTicket[]): void {
  const byId = tickets.filter(({ customerId }) => customerId === customer);
  const connectors = [...new Set(byId.map(connectorOf))].toSorted();
  const withAddress = byId.filter(({ address }) => address);
  const agreeOnAddress =
    new Set(withAddress.map(({ address }) => address)).size === 1 &&
    new Set(withAddress.map(connectorOf)).size === connectors.length;
  if (connectors.length <= 1 || agreeOnAddress || customer.includes('@')) return;
  throw new HttpProblem(
    409,
    `This id may be a different person in each of these connectors: ${connectors.join(', ')}. ` +
      'Name the connector, or give the address.',
  );
}

async function relatedTo(
  db: Database,
  customer: string,
  tickets: CustomerTicket[],
): Promise<FoundCustomer['related']> {
  const found = new Set(tickets.map(({ id }) => id));
  const names = new Set(
    tickets.flatMap(({ customerId, address }) => [customerId || [], address || []].flat()),
  );
  const others = [...names].filter((name) => name !== customer && name !== customer.toLowerCase());
  const related: FoundCustomer['related'] = [];
  for (const name of others.slice(0, MAX_OTHER_NAMES)) {
    const more = (await ticketsOfCustomer(db, name, MAX_TICKETS)).filter(({ id }) => !found.has(id));
    if (more.length > 0) related.push({ customer: name, tickets: more.length });
  }
  return related;
}

function connectorOf({ connector }: CustomerTicket): string {
  return connector ?? NO_CONNECTOR;
}
