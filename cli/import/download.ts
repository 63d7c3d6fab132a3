import { MIMEType } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { messageOf } from '../../domain/errors.ts';

const MAX_MEGABYTES = 10;
const MAX_BYTES = MAX_MEGABYTES * 2 ** 20;
const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 30_000;

interface Download {
  /** After redirects. */
  url: URL;
  text: string;
}

/** Never makes a request outside the origin of `site`, wherever a sitemap or a redirect points. */
export async function download(first: URL, site: URL, wanted?: 'html'): Promise<Download> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (url.origin !== site.origin) throw new Error(`It leads to another site, ${url.origin}.`);
    const response = await fetch(url, {
      redirect: 'manual',
      signal,
      headers: { 'user-agent': 'Baton' },
    }).catch((error: Error) =>
      Promise.reject(new Error(`It cannot be reached (${messageOf(error.cause ?? error)}).`)),
    );
    const type = new MIMEType(response.headers.get('content-type') ?? 'application/octet-stream');
    if (response.ok && (!wanted || type.subtype.includes(wanted))) {
      const bytes = await bytesOf(response);
      const isPacked = type.subtype.endsWith('gzip');
      const decoder = new TextDecoder(type.params.get('charset') ?? 'utf-8', { fatal: true });
      return {
        url,
        text: decoder.decode(isPacked ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes),
      };
    }
    await response.body?.cancel();
    if (response.ok) throw new Error(`It is ${type.essence}, not HTML.`);
    const location = response.headers.get('location');
    if (!location) throw new Error(`It answered ${response.status}.`);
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
