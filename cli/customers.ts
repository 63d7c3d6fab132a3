import { InvalidArgumentError, Option } from 'commander';
import { counted } from '../domain/wording/words.ts';
import type { CustomerErasure } from '../gateway/routes/customers.ts';

// What `erase` and `export` share.

export function customerOption(): Option {
  return new Option('--customer <id or address>', 'every ticket of this customer').argParser((value) => {
    // In a URL, these would name another path.
    if (/^\.{0,2}$/.test(value)) throw new InvalidArgumentError("It must be a customer's id or address.");
    return value;
  });
}

export function connectorOption(): Option {
  return new Option(
    '--connector <id>',
    "only this connector's tickets, where two systems use the same id; :identity is for an id that a tool found",
  );
}

export function describeRelated({
  customer,
  connector,
  tickets,
}: CustomerErasure['related'][number]): string {
  const how = connector ? `with --customer ${customer} --connector ${connector}` : 'for them';
  return `Left out: ${counted(tickets, 'ticket')} of ${customer}, who may be the same person. If so, run this ${how} too.`;
}
