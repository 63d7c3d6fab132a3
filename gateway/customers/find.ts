import { customerName, type CustomerTicket, ticketsNaming } from '../../store/customers.ts';
import type { Database } from '../../store/database.ts';
import { HttpProblem } from '../problems.ts';

const MAX_TICKETS = 100_000;
const MAX_OTHER_NAMES = 20;
/** Selects the tickets that have no connector. No connector can have this id. */
export const NO_CONNECTOR = ':none';
/** Selects the tickets on which a tool found this id, which is the shop's and not a helpdesk's. */
export const BY_IDENTITY = ':identity';

export interface FoundTicket extends CustomerTicket {
  /** It is somebody else's. They were its customer before, or wrote on it as a third party. */
  isShared: boolean;
}

export interface FoundCustomer {
  /** The id or address that was asked for. */
  customer: string;
  tickets: FoundTicket[];
  /** Some more are being erased. */
  hasBuried: boolean;
  /** Other ids and addresses on those tickets, under which there are more. */
  related: { customer: string; connector?: string; tickets: number }[];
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
  const all = await ticketsNaming(db, customer, MAX_TICKETS + 1);
  if (all.length > MAX_TICKETS)
    throw new HttpProblem(
      409,
      `More than ${MAX_TICKETS} tickets have this id or address, so it is not one person's.`,
    );
  const found = theirsAmong(all, customer, connector);
  const tickets = found.filter(({ isBuried }) => !isBuried);
  requireOnePerson(customer, connector === BY_IDENTITY ? [] : tickets);
  return {
    customer,
    tickets,
    hasBuried: tickets.length < found.length,
    related: await relatedTo(db, customer, tickets),
  };
}

function theirsAmong(all: CustomerTicket[], customer: string, connector?: string): FoundTicket[] {
  const name = customerName(customer);
  if (connector === BY_IDENTITY)
    return all
      .filter(({ identity }) => identity.includes(name))
      .map((each) => ({ ...each, isShared: false }));
  const selected = all.filter((ticket) => connector === undefined || connectorOf(ticket) === connector);
  const isSamePerson = samePersonAs(all, selected, name);
  return selected.flatMap((ticket) => {
    const isOwn = ticket.isCustomer || (ticket.identity.includes(name) && isSamePerson(ticket));
    return isOwn || ticket.wasCustomer || ticket.isThirdParty ? { ...ticket, isShared: !isOwn } : [];
  });
}

/**
 * An id in an identity is the shop's. If a helpdesk has a customer with that id too, that is who is meant, and
 * a ticket is theirs only if more than the id says so.
 */
function samePersonAs(
  all: CustomerTicket[],
  selected: CustomerTicket[],
  name: string,
): (ticket: CustomerTicket) => boolean {
  if (name.includes('@') || !all.some(({ isCustomer, wasCustomer }) => isCustomer || wasCustomer))
    return () => true;
  const theirs = selected.filter(({ isCustomer }) => isCustomer);
  const addresses = new Set(theirs.flatMap(addressesOn));
  const shopNames = new Set(theirs.flatMap(({ identity }) => identity));
  // Two systems count alike, but do not make up the same `cus_8f3a`.
  const isTelling = /\D/.test(name) && shopNames.size === 0;
  return (ticket) =>
    shopNames.has(name) ||
    addressesOn(ticket).some((address) => addresses.has(address)) ||
    (isTelling && !ticket.customerId && addressesOn(ticket).length === 0);
}

/** Each helpdesk numbers its own customers. Only an address shows that two of them mean the same person. */
function requireOnePerson(customer: string, tickets: CustomerTicket[]): void {
  const byId = tickets.filter(({ customerId, wasCustomer }) => customerId === customer || wasCustomer);
  const connectors = [...new Set(byId.map(connectorOf))].toSorted();
  const withAddress = byId.filter(({ isCustomer, address }) => isCustomer && address);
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
  tickets: FoundTicket[],
): Promise<FoundCustomer['related']> {
  const found = new Set(tickets.map(({ id }) => id));
  const own = tickets.filter(({ isShared }) => !isShared);
  const inHelpdesk = new Set(own.flatMap((ticket) => [ticket.customerId || [], addressesOn(ticket)].flat()));
  inHelpdesk.delete(customerName(customer));
  const inShop = new Set(
    [customer, ...own.flatMap(({ identity }) => identity)].filter((name) => !name.includes('@')),
  );
  const others: { customer: string; connector?: string }[] = [
    ...Array.from(inShop, (name) => ({ customer: name, connector: BY_IDENTITY })),
    ...Array.from(inHelpdesk, (name) => ({ customer: name })),
  ];
  const related: FoundCustomer['related'] = [];
  for (const other of others.slice(0, MAX_OTHER_NAMES)) {
    const theirs = theirsAmong(
      await ticketsNaming(db, other.customer, MAX_TICKETS),
      other.customer,
      other.connector,
    );
    const more = theirs.filter(({ id, isBuried }) => !isBuried && !found.has(id));
    if (more.length > 0) related.push({ ...other, tickets: more.length });
  }
  return related;
}

function addressesOn({ address, identity }: CustomerTicket): string[] {
  return [address || [], identity.filter((name) => name.includes('@'))].flat();
}

function connectorOf({ connector }: CustomerTicket): string {
  return connector ?? NO_CONNECTOR;
}
