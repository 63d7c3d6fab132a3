import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands between one test file and the shared Postgres, which it can freeze or cut off for that file alone. */
export async function startDatabaseProxy(databaseUrl, port = 0) {
  const target = new URL(databaseUrl);
  const sockets = new Set();
  let state = 'open';
  const server = createServer((near) => {
    if (state === 'cut') return near.destroy();
    const far = connect(Number(target.port), target.hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
      from.on('close', () => (sockets.delete(from), to.destroy()));
      if (state === 'frozen') from.pause();
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const become = (next, act) => () => {
    state = next;
    for (const socket of sockets) socket[act]();
  };
  const cut = become('cut', 'destroy');
  return {
    url: Object.assign(new URL(databaseUrl), { port: server.address().port }).href,
    freeze: become('frozen', 'pause'),
    thaw: become('open', 'resume'),
    cut,
    nextConnection: () => once(server, 'connection'),
    close: () => (cut(), once(server.close(), 'close')),
  };
}
