import { getEventListeners, once } from 'node:events';
import { createServer } from 'node:net';
import { cancelledBy, temporalClient } from '../../client/temporal.ts';

test('calls to Temporal can be cancelled, and leave no listener on the signal', async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const accepted = once(silent, 'connection');
  const client = temporalClient({ connectionOptions: { address: `127.0.0.1:${silent.address().port}` } });
  const stopping = new AbortController();

  const call = cancelledBy(stopping.signal, client, () => client.workflowService.getSystemInfo({}));
  const [socket] = await accepted;
  stopping.abort();
  const error = await call.catch((reason) => reason);
  await client.connection.close();
  socket.destroy();
  await once(silent.close(), 'close');

  expect(error.message).toMatch(/CANCELLED/);
  expect(getEventListeners(stopping.signal, 'abort')).toEqual([]);
});
