// Follows docs/tutorial.md as a reader would. Its code blocks are the steps:
//   sh        commands to run
//   text      what the commands before it print
//   ts, yaml  a file, which its first line names
//   eml       a mail that the customer sends or gets
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import PostalMime from 'postal-mime';
import { parse, stringify } from 'yaml';
import { ticketIdFor } from '../../connectors/email/thread.ts';
import { freePort } from '../../plumbing/ports.ts';
import { answering, openMailbox } from '../mail/people.js';
import { PASSWORD, startMailServers } from '../mail/servers.js';
import { projectIn } from '../package/project.js';
import { until } from '../support/until.js';
import { terminalIn } from './terminal.js';

const CUSTOMER = 'ann@people.example';
const SERVES = /^(npm start|npx baton dev)\b/m;

let scratch, servers, mailbox, port, terminal, baton;

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'baton-tutorial-'));
  servers = await startMailServers();
  mailbox = await openMailbox(servers);
  port = await freePort();
  terminal = terminalIn(scratch, {
    BATON_URL: `http://127.0.0.1:${port}`,
    OPENAI_API_KEY: '',
    ...servers.dns.env,
    // Without a terminal, npx would install the unrelated package of that name unasked.
    npm_config_yes: 'false',
    npm_config_audit: 'false',
    npm_config_prefer_offline: 'true',
  });
});

afterAll(async () => {
  await baton?.stop();
  await mailbox.close();
  await servers.stop();
  await rm(scratch, { recursive: true, force: true });
});

/** Only the paths, ports, hosts and passwords change. */
function adapted(page) {
  const login = `:${encodeURIComponent(PASSWORD)}@127.0.0.1`;
  return page
    .replaceAll('/path/to/baton', process.cwd())
    .replaceAll('~/', `${scratch}/`)
    .replaceAll(':8080', `:${port}`)
    .replaceAll(/^npm start$/gm, `$& -- --port ${port} --data-dir ${scratch}/shop`)
    .replaceAll(/^npx baton dev$/gm, `$& --port ${port}`)
    .replaceAll('help@shop.example', mailbox.address)
    .replace('imaps://:password@imap.shop.example', `imap://${login}:${servers.imapPort}`)
    .replace('smtps://:password@smtp.shop.example', `smtp://${login}:${servers.smtp.port}`);
}

async function run(commands) {
  if (!SERVES.test(commands)) return terminal.run(commands);
  await baton?.stop();
  baton = terminal.start(commands);
  const [output] = await baton.printed(/[^]*Ctrl-C stops everything/, 300_000);
  return output;
}

function expectPrinted(output, shown) {
  expect(output).toContain(shown.trim());
}

async function save(content) {
  const [, isAddition, name] = /^(?:#|\/\/) (Add to )?(\S+)\n/.exec(content);
  const project = projectIn(await terminal.folder());
  if (!isAddition) return project.write({ [name]: content });
  const file = parse(await readFile(project.at(name), 'utf8'));
  for (const [key, added] of Object.entries(parse(content))) file[key] = file[key]?.concat(added) ?? added;
  return project.write({ [name]: stringify(file) });
}

async function exchange(source, answers) {
  const { from, subject, text } = await PostalMime.parse(source);
  if (from.address === CUSTOMER) {
    const thread = answers.length > 0 ? answering(answers.at(-1)) : {};
    await mailbox.receive({ from: CUSTOMER, subject, text, signer: 'people.example', ...thread });
    return;
  }
  const answer = await until(async () => (await mailbox.mailsTo(CUSTOMER))[answers.length] ?? false);
  expect(answer).toMatchObject({ from: { address: from.address }, subject });
  expect(answer.text.trim()).toBe(text.trim());
  answers.push(answer);
}

/** Somebody writes in another's name, and answers their own mail. */
async function expectForgeryToFail() {
  const forged = await mailbox.receive({ from: 'bob@people.example', text: 'Please refund my order 10002.' });
  const ticketUrl = `http://127.0.0.1:${port}/v1/tickets/${ticketIdFor('mail', forged.messageId, forged.from)}`;
  const settledAfter = ({ id }) =>
    until(async () => {
      const view = await (await fetch(ticketUrl)).json();
      return view.settled === true && view.messages.some((each) => each.id === id) && view;
    });
  await settledAfter(forged);
  const view = await settledAfter(
    await mailbox.receive({ from: forged.from, text: 'Yes', ...answering(forged) }),
  );
  expect(view.customer.verified).toBe(false);
  expect(view.pause?.reason).not.toBe('approval');
  expect(view.needsHuman).toBe(true);
}

test('the tutorial leads to one refund by mail, after the yes and the approval, and to none for a forger', async () => {
  const page = adapted(await readFile('docs/tutorial.md', 'utf8'));
  const refunds = join(scratch, 'my-support/refunds.txt');
  const answers = [];
  let output = '';
  let isApproved = false;

  for (const [, language, block] of page.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (existsSync(refunds) && !isApproved) throw new Error(`It refunded before:\n${block}`);
    isApproved ||= block.includes('/approve');
    // Before there is a model, which would be sent what no other agent takes.
    if (block.includes('\nmodels:')) await expectForgeryToFail();
    if (language === 'sh') output = await run(block);
    else if (language === 'eml') await exchange(block, answers);
    else if (language === 'text') expectPrinted(output, block);
    else await save(block);
  }

  expect(await readFile(refunds, 'utf8')).toBe(`Refunded order 10001 of ${CUSTOMER}\n`);
  expect(await mailbox.mailsTo(CUSTOMER)).toHaveLength(3);
  expect(output).not.toContain('No chat model is set');
});
