import { generateKeyPairSync } from 'node:crypto';
import { createSocket } from 'node:dgram';
import dns from 'node:dns';
import { once } from 'node:events';
import { dkimSign } from 'mailauth/lib/dkim/sign.js';

const [SERVER_FAILURE, NO_SUCH_NAME] = [2, 3];
const HEADER_BYTES = 12;

const { publicKey, privateKey } = generateKeyPairSync('rsa', {
  modulusLength: 2048,
  publicKeyEncoding: { type: 'spki', format: 'der' },
  privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
});

/** The mail as that domain's server would send it. */
export async function signed(source, signingDomain, options = {}) {
  // Without a time the library reads the clock twice, and now and then signs another second than it states.
  const { headerList, expires, signTime = new Date(), ...more } = options;
  const signatureData = [{ signingDomain, selector: 'mail', privateKey, ...more }];
  const { signatures, errors } = await dkimSign(source, { signatureData, headerList, expires, signTime });
  if (errors.length > 0) throw errors[0].err;
  return signatures + String(source);
}

/**
 * A DNS server on loopback, which this process asks until it is stopped. It has a DKIM key and a DMARC policy
 * for each domain. Set `fault` to 'fails' or 'hangs' for an outage.
 */
export async function startDns(...domains) {
  const records = new Map(
    domains.flatMap((domain) => [
      [`mail._domainkey.${domain}`, `v=DKIM1; k=rsa; p=${publicKey.toString('base64')}`],
      [`_dmarc.${domain}`, 'v=DMARC1; p=none'],
    ]),
  );
  const socket = createSocket('udp4', (query, { port, address }) => {
    if (server.fault !== 'hangs') socket.send(answerTo(query, records, server.fault), port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const [own, before] = [[`127.0.0.1:${socket.address().port}`], dns.getServers()];
  dns.setServers(own);
  const preload = `import dns from 'node:dns'; dns.setServers(${JSON.stringify(own)})`;
  const server = {
    records,
    fault: null,
    /** Makes another Node process ask it too. */
    env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(preload)}` },
    stop() {
      dns.setServers(before);
      socket.close();
    },
  };
  return server;
}

function answerTo(query, records, fault) {
  const labels = [];
  let at = HEADER_BYTES;
  for (; query[at] > 0; at += query[at] + 1)
    labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
  const text = fault ? undefined : records.get(labels.join('.').toLowerCase());
  const code = fault ? SERVER_FAILURE : text ? 0 : NO_SUCH_NAME;
  const header = [query[0], query[1], 0x81, 0x80 | code, 0, 1, 0, text ? 1 : 0, 0, 0, 0, 0];
  const question = query.subarray(HEADER_BYTES, at + 5);
  if (!text) return Buffer.from([...header, ...question]);
  const data = text.match(/.{1,255}/g).flatMap((piece) => [piece.length, ...Buffer.from(piece)]);
  // It points at the question's name, and is of the type TXT and the class IN, with no time to live.
  const record = [0xc0, HEADER_BYTES, 0, 16, 0, 1, 0, 0, 0, 0, data.length >> 8, data.length & 0xff];
  return Buffer.from([...header, ...question, ...record, ...data]);
}
