import { Command } from 'commander';
import { connectorOption, customerOption, describeRelated, ticketCount } from '../customers.ts';
import { GatewayApi } from '../gateway-api.ts';
import { jsonOption, urlOption } from '../options.ts';
import { printJson, printLine } from '../output.ts';

interface EraseOptions {
  customer?: string;
  connector?: string;
  url: string;
  json?: true;
}

export const eraseCommand = new Command('erase')
  .description(
    "remove a ticket, or all of a customer's, from Postgres and Temporal for good, without asking; their ids cannot be used again",
  )
  .argument('[ticket]', "the ticket's id")
  .addOption(customerOption())
  .addOption(connectorOption())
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

async function eraseTicket(id: string, { url, json }: EraseOptions): Promise<void> {
  const accepted = await new GatewayApi(url).erase(id);
  if (json) printJson(accepted);
  else printLine(`Ticket ${id} is being erased by the workflow ${accepted.workflowId}`);
}

async function eraseCustomer(customer: string, { connector, url, json }: EraseOptions): Promise<void> {
  const accepted = await new GatewayApi(url).eraseCustomer(customer, connector);
  if (json) return printJson(accepted);
  const { tickets, related } = accepted;
  printLine(
    tickets === 0 ? `Found no ticket of ${customer}.` : `Erasing ${ticketCount(tickets)} of ${customer}.`,
  );
  for (const other of related) printLine(describeRelated(other));
}
