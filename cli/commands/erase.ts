import { createInterface } from 'node:readline';
import { Command } from 'commander';
import { counted } from '../../domain/wording/words.ts';
import { connectorOption, customerOption, describeRelated } from '../customers.ts';
import { GatewayApi } from '../../gateway/api-client.ts';
import { jsonOption, urlOption } from '../options.ts';
import { printable, printJson, printLine } from '../output.ts';

const SHOWN_CHARACTERS = 80;

interface EraseOptions {
  customer?: string;
  connector?: string;
  url: string;
  json?: true;
  yes?: true;
}

export const eraseCommand = new Command('erase')
  .description(
    "remove a ticket, or all of a customer's, from Postgres and Temporal for good; their ids cannot be used again",
  )
  .argument('[ticket]', "the ticket's id")
  .addOption(customerOption())
  .addOption(connectorOption())
  .option('-y, --yes', 'do not show what will go and ask first, as it does on a terminal')
  .addOption(urlOption())
  .addOption(jsonOption())
  .action(async (id: string | undefined, options: EraseOptions) => {
    const { customer, connector } = options;
    if (id === undefined && customer !== undefined) return eraseCustomer(customer, options);
    if (id === undefined || customer !== undefined)
      throw new Error("Give either a ticket's id or --customer.");
    if (connector !== undefined) throw new Error('--connector goes with --customer.');
    return eraseTicket(id, options);
  });

async function eraseTicket(id: string, options: EraseOptions): Promise<void> {
  const api = new GatewayApi(options.url);
  if (asksFirst(options)) await confirm(await whatGoesWithTicket(api, id));
  const accepted = await api.erase(id);
  if (options.json) printJson(accepted);
  else printLine(`Ticket ${id} is being erased by the workflow ${accepted.workflowId}`);
}

async function eraseCustomer(customer: string, options: EraseOptions): Promise<void> {
  const api = new GatewayApi(options.url);
  if (asksFirst(options)) await confirm(await whatGoesWithCustomer(api, customer, options.connector));
  const accepted = await api.eraseCustomer(customer, options.connector);
  if (options.json) return printJson(accepted);
  const { tickets, shared, related } = accepted;
  if (tickets > 0) printLine(`Erasing ${counted(tickets, 'ticket')} of ${customer}.`);
  if (shared) printLine(`Removed the part of ${customer} from other people's tickets: ${shared.join(', ')}.`);
  if (tickets === 0 && !shared) printLine(`The tickets of ${customer} are erased already, or being erased.`);
  for (const other of related) printLine(describeRelated(other));
}

async function whatGoesWithTicket(api: GatewayApi, id: string): Promise<string[]> {
  const { ticket } = await api.previewErasure(id);
  if (ticket === 'erased') return [];
  if (ticket === 'unread') return [`Ticket ${id}, whose first event no worker has read yet`];
  const { subject, customer, messages, updatedAt } = await api.ticket(id);
  return [
    `Ticket ${describeTicket(id, subject, customer?.email ?? customer?.id ?? null)}`,
    `with all its messages and history. It last changed on ${updatedAt.slice(0, 10)}.`,
    ...messages.slice(-1).map(({ text }) => `Its latest message: ${shortened(text)}`),
  ];
}

async function whatGoesWithCustomer(
  api: GatewayApi,
  customer: string,
  connector?: string,
): Promise<string[]> {
  const { tickets, first, shared = [] } = await api.previewCustomerErasure(customer, connector);
  return [
    ...first.map((ticket) => `Ticket ${describeTicket(ticket.id, ticket.subject, ticket.customer)}`),
    ...(tickets > first.length ? [`and ${counted(tickets - first.length, 'more ticket')}`] : []),
    ...shared.map((id) => `Their part of ticket ${id}, which is somebody else's`),
  ];
}

function describeTicket(id: string, subject: string | null, customer: string | null): string {
  return [id, customer && `of ${customer}`, subject && shortened(subject)].filter(Boolean).join(' ');
}

function shortened(text: string): string {
  return JSON.stringify(text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text);
}

function asksFirst({ yes }: EraseOptions): boolean {
  return !yes && process.stdin.isTTY && (process.stdout.isTTY || process.stderr.isTTY);
}

/** Throws unless the answer is yes. With nothing left to go there is nothing to ask. */
async function confirm(lines: string[]): Promise<void> {
  if (lines.length === 0) return;
  const output = process.stderr.isTTY ? process.stderr : process.stdout;
  output.write(`${printable(['This will be erased for good:', ...lines].join('\n  '))}\n`);
  const terminal = createInterface({ input: process.stdin, output });
  const answer = await new Promise<string>((resolve) => {
    // Ctrl-C and Ctrl-D close it.
    terminal.once('close', () => resolve('')).question('Erase? [y/N] ', resolve);
  });
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error('Nothing was erased.');
}
