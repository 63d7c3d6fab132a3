import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { Command } from 'commander';
import { messageOf } from '../../domain/model/errors.ts';
import { counted } from '../../domain/wording/words.ts';
import type { CustomerErasure } from '../../gateway/routes/customers.ts';
import { connectorOption, customerOption, describeRelated } from '../customers.ts';
import { GatewayApi } from '../../gateway/api-client.ts';
import { urlOption } from '../options.ts';
import { printable } from '../output.ts';

/** The document's first and last line, which say what it holds, are shorter than this. */
const EDGE_CHARACTERS = 50_000;
const LAST_LINE = /\n\],"ticketCount":(\d+)\}\n$/;

interface ExportOptions {
  customer: string;
  connector?: string;
  output?: string;
  full?: true;
  url: string;
}

export const exportCommand = new Command('export')
  .description("write all that is a customer's as one JSON document, for an access request")
  .addOption(customerOption().makeOptionMandatory())
  .addOption(connectorOption())
  .option('--full', "add private notes, other people's messages, drafts and all of the history")
  .option('--output <file>', 'write this file, and only if the export is whole (default: standard output)')
  .addOption(urlOption())
  .action(async ({ customer, connector, output, full, url }: ExportOptions) => {
    const response = await new GatewayApi(url).exportCustomer(customer, connector, full);
    const notes = full ? ["This is the full record, with private notes and other people's messages."] : [];
    const text = verifiedText(response, (note) => notes.push(note));
    await (output === undefined ? print(text) : save(text, output));
    console.error(printable(notes.join('\n')));
  });

/** Passes the document on, and throws unless it reaches its end. Then it reports what the document holds. */
async function* verifiedText({ body }: Response, report: (note: string) => void): AsyncGenerator<string> {
  let [start, end] = ['', ''];
  try {
    for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      if (start.length < EDGE_CHARACTERS) start += piece;
      end = (end + piece).slice(-EDGE_CHARACTERS);
      yield piece;
    }
  } catch (cause) {
    throw new Error(`The export is not whole (${messageOf(cause)}). Run it again.`, { cause });
  }
  const count = LAST_LINE.exec(end)?.[1];
  if (!count) throw new Error('The export is not whole. Run it again.');
  report(`Exported ${counted(Number(count), 'ticket')}.`);
  // The first line is the document up to the opening of `tickets`, so closing that makes it JSON.
  const { related }: Pick<CustomerErasure, 'related'> = JSON.parse(
    `${start.slice(0, start.indexOf('\n'))}]}`,
  );
  for (const other of related) report(describeRelated(other));
}

async function print(text: AsyncIterable<string>): Promise<void> {
  for await (const piece of text) {
    const shown = process.stdout.isTTY ? printable(piece) : piece;
    await new Promise<void>((resolve, reject) =>
      process.stdout.write(shown, (error) => (error ? reject(error) : resolve())),
    );
  }
}

async function save(text: AsyncIterable<string>, file: string): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(text, createWriteStream(partial, { mode: 0o600 }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
