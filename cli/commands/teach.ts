import { Command } from 'commander';
import { counted } from '../../domain/wording/words.ts';
import type { ReviewPage } from '../../gateway/routes/reviews.ts';
import { GatewayApi } from '../gateway-api.ts';
import { jsonOption, urlOption } from '../options.ts';
import { printable, printJson, printLine } from '../output.ts';
import { asRanges, parseRange } from '../teach/ranges.ts';

const PAGE_SIZE = 1000;

const STATE_NOTES = { in_force: '', superseded: ', superseded', orphaned: ', its agent is gone' };

interface TeachOptions {
  url: string;
  json?: true;
}

const add = new Command('add')
  .description('teach the labelled messages of a file; "add" may be left out')
  .argument('<file>', 'CSV or JSONL with "text" and "agent"; an empty agent means nobody')
  .action(async (file: string, { url, json }: TeachOptions) => {
    const { teachFile } = await import('../teach/teach-file.ts');
    const taught = await teachFile(new GatewayApi(url), file, (line) => console.error(printable(line)));
    if (json) return printJson(taught);
    printLine(`Taught ${counted(taught.ids.length, 'message')}, ${taught.forNobody} of them for nobody.`);
    printLine(`To undo it: baton teach undo ${asRanges(taught.ids)}`);
  });

const list = new Command('list')
  .description('list the reviews, the latest first')
  .action(async ({ url, json }: TeachOptions) => {
    const examples = await allReviews(new GatewayApi(url));
    if (json) return printJson({ examples });
    if (examples.length === 0) printLine('There are no reviews. Add some with: baton teach FILE');
    for (const { id, agent, text, by, ticketId, at, state } of examples) {
      const origin = [at.slice(0, 10), by && `by ${by}`, ticketId && `in ${ticketId}`].filter(Boolean);
      printLine(`${id}  ${agent ?? '(nobody)'}  ${origin.join(' ')}${STATE_NOTES[state]}\n${text}`);
    }
  });

const undo = new Command('undo')
  .description('undo reviews')
  .argument('<ids...>', 'ids or ranges, such as 7 12-40', parseRange)
  .action(async (ids: number[], { url, json }: TeachOptions) => {
    const undone = await new GatewayApi(url).request<{ ids: number[] }>('POST', '/v1/examples/undo', { ids });
    if (json) printJson(undone);
    else printLine(`Undid ${counted(undone.ids.length, 'review')}: ${asRanges(undone.ids)}`);
  });

export const teachCommand = new Command('teach').description('teach routing who should get which messages');
for (const command of [add, list, undo]) {
  command.addOption(urlOption()).addOption(jsonOption());
  teachCommand.addCommand(command, { isDefault: command === add });
}

async function allReviews(api: GatewayApi): Promise<ReviewPage['examples']> {
  const reviews: ReviewPage['examples'] = [];
  for (let after: string | null = ''; after !== null;) {
    const page: ReviewPage = await api.request('GET', `/v1/examples?limit=${PAGE_SIZE}${after}`);
    reviews.push(...page.examples);
    after = page.next && `&cursor=${page.next}`;
  }
  return reviews;
}
