import { createRequire } from 'node:module';
import { MIMEType } from 'node:util';
import { gunzipSync } from 'node:zlib';
import type RobotsParser from 'robots-parser';
import { messageOf } from '../../domain/model/errors.ts';

// Its types declare a default export, which the package does not have.
const robotsParser: typeof RobotsParser.default = createRequire(import.meta.url)('robots-parser');

const MAX_MEGABYTES = 10;
const MAX_BYTES = MAX_MEGABYTES * 2 ** 20;
const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 30_000;
const AGENT = 'Baton';

export interface Site {
  url: URL;
  robots: ReturnType<typeof robotsParser>;
}

interface Answer {
  /** After redirects. */
  url: URL;
  /** Only permanent redirects led there. */
  hasMoved: boolean;
  response: Response;
}

/** The site says that there is no such page, which a failure to answer does not. */
export class Gone extends Error {
  override name = 'Gone';
}

/** Reads robots.txt as RFC 9309 says: a 4xx allows everything, and a 5xx or no answer forbids it. */
export async function openSite(url: URL): Promise<Site> {
  const address = new URL('/robots.txt', url);
  try {
    const { response } = await follow(address, () => {});
    const text = (await bytesOf(response)).toString();
    const isAbsent = response.status >= 400 && response.status < 500;
    if (!response.ok && !isAbsent) throw new Error(`It answered ${response.status}.`);
    return { url, robots: robotsParser(address.href, isAbsent ? '' : text) };
  } catch (cause) {
    throw new Error(`Nothing is imported while ${address.href} cannot be read. ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Asks only for what is on the site and its robots.txt allows, wherever a sitemap or a redirect points. */
export async function download(
  first: URL,
  site: Site,
  wanted?: 'html',
): Promise<Omit<Answer, 'response'> & { text: string }> {
  const { response, ...where } = await follow(first, ({ origin, href }) => {
    if (origin !== site.url.origin) throw new Error(`It leads to another site, ${origin}.`);
    if (!site.robots.isAllowed(href, AGENT))
      throw new Error(
        `Line ${site.robots.getMatchingLineNumber(href, AGENT)} of robots.txt forbids it to ${AGENT}.`,
      );
  });
  if (!response.ok) {
    await response.body?.cancel();
    throw new ([404, 410].includes(response.status) ? Gone : Error)(`It answered ${response.status}.`);
  }
  const type = new MIMEType(response.headers.get('content-type') ?? 'application/octet-stream');
  if (wanted && !type.subtype.includes(wanted)) {
    await response.body?.cancel();
    throw new Error(`It is ${type.essence}, not HTML.`);
  }
  const bytes = await bytesOf(response);
  const isPacked = type.subtype.endsWith('gzip');
  const decoder = new TextDecoder(type.params.get('charset') ?? 'utf-8', { fatal: true });
  return {
    ...where,
    text: decoder.decode(isPacked ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes),
  };
}

/** `check` throws for an address that must not be asked. */
async function follow(first: URL, check: (url: URL) => void): Promise<Answer> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let [url, isPermanent] = [first, true];
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    check(url);
    const response = await fetch(url, { redirect: 'manual', signal, headers: { 'user-agent': AGENT } }).catch(
      (error: Error) =>
        Promise.reject(new Error(`It cannot be reached (${messageOf(error.cause ?? error)}).`)),
    );
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!location) return { url, hasMoved: redirects > 0 && isPermanent, response };
    await response.body?.cancel();
    isPermanent &&= [301, 308].includes(response.status);
    url = new URL(location, url);
  }
  throw new Error(`It redirects more than ${MAX_REDIRECTS} times.`);
}

async function bytesOf(response: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error(`It is larger than ${MAX_MEGABYTES} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
