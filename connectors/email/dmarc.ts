import dns from 'node:dns';
import type { DNSResolver } from 'mailauth';
import { z } from 'zod';
import { within } from '../../plumbing/within.ts';
import { type Mail, mailboxesIn } from './mail.ts';

// Whether one mail passes DMARC. Only DKIM counts: SPF needs the sending server's address, which IMAP does not
// give, and anybody can write an Authentication-Results header.

const LOOKUP_LIMIT_MS = 3000;
const ALL_LOOKUPS_LIMIT_MS = 15_000;
const MAX_HEADER_BYTES = 64 * 1024;
/** Of two such headers, a signature may cover one while Baton reads the other. */
const SINGLE_HEADERS = ['from', 'to', 'cc', 'subject', 'content-type', 'content-transfer-encoding'];

/** A signature as `mailauth` reports it, which its own types do not match. */
const reported = z.object({
  signingDomain: z.string().toLowerCase(),
  algo: z.string().regex(/-sha256$/i),
  signingHeaders: z.object({ headers: z.array(z.string()) }),
  status: z.object({
    result: z.enum(['pass', 'temperror']),
    aligned: z.string(),
    /** How many bytes of the body an `l=` tag leaves unsigned. */
    underSized: z.undefined().optional(),
  }),
});

type Signature = z.output<typeof reported>;

/** Asks for each name once, and fails at once when slow answers have used up its time. */
export function limitedResolver(): DNSResolver {
  const answers = new Map<string, Promise<string[][]>>();
  let leftMs = ALL_LOOKUPS_LIMIT_MS;
  async function lookUp(name: string): Promise<string[][]> {
    if (leftMs <= 0) throw new Error('DNS is too slow');
    const startedAt = performance.now();
    return within(LOOKUP_LIMIT_MS, dns.promises.resolveTxt(name)).finally(() => {
      leftMs -= performance.now() - startedAt;
    });
  }
  return (name) => {
    const answer = answers.get(name) ?? lookUp(name);
    answers.set(name, answer);
    return answer;
  };
}

/** Null while DNS does not say. `ownAddresses` are those that lead to the mailbox. */
export async function passesDmarc(
  source: Buffer,
  { from, arrivedAt }: Pick<Mail, 'from' | 'arrivedAt'>,
  ownAddresses: string[],
  resolver: DNSResolver,
): Promise<boolean | null> {
  const [, domain, ...more] = from.split('@');
  if (!domain || more.length > 0 || !source.subarray(0, MAX_HEADER_BYTES).includes('\r\n\r\n')) return false;
  const { dkimVerify } = await import('mailauth/lib/dkim/verify.js');
  const { dmarc } = await import('mailauth/lib/dmarc/index.js');
  // The library throws on some malformed signatures.
  const found = await dkimVerify(source, { resolver, curTime: new Date(arrivedAt) }).catch(() => null);
  const names = found?.headers?.parsed.map(({ key }) => key) ?? [];
  const isAmbiguous = SINGLE_HEADERS.some((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (isAmbiguous || found?.headerFrom.join().toLowerCase() !== from) return false;

  const signatures: Signature[] = [];
  for (const signature of found.results.flatMap((each) => reported.safeParse(each).data ?? []))
    if (await coversEnough(signature, names, ownAddresses)) signatures.push(signature);
  if (signatures.length === 0) return false;

  const dkimDomains = signatures.map(({ signingDomain }) => ({ domain: signingDomain }));
  const policy = await dmarc({ headerFrom: from, dkimDomains, resolver });
  if (policy && policy.status.result === 'temperror') return null;
  if (!policy || policy.status.result !== 'pass') return false;
  // The library reports strict alignment, but does not apply it.
  const results = signatures
    .filter(({ signingDomain }) => !policy.alignment.dkim.strict || signingDomain === domain)
    .map(({ status }) => status.result);
  return results.includes('pass') || (results.includes('temperror') ? null : false);
}

/**
 * A signature must cover the sender and the subject. If it covers `To`, which Microsoft's do not, the mail must
 * be meant for this mailbox, or whoever got a mail from the customer could send it on as theirs.
 */
async function coversEnough(signature: Signature, names: string[], ownAddresses: string[]): Promise<boolean> {
  const { default: PostalMime } = await import('postal-mime');
  const signed = await PostalMime.parse(`${signature.signingHeaders.headers.join('\r\n')}\r\n\r\n`);
  const isSigned = (name: string): boolean => signed.headers.some(({ key }) => key === name);
  const own = ownAddresses.map(withoutTag);
  const isForUs = mailboxesIn([signed.to, signed.cc].flat()).some(({ address }) =>
    own.includes(withoutTag(address)),
  );
  return (
    isSigned('from') && (isSigned('subject') || !names.includes('subject')) && (isForUs || !isSigned('to'))
  );
}

function withoutTag(address: string): string {
  return address.toLowerCase().replace(/\+[^@]*/, '');
}
