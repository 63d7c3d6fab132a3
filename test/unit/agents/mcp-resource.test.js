import { randomUUID } from 'node:crypto';
import { McpServers } from '../../../agents/tools/mcp-servers.ts';
import { mcpServer } from '../../../config/schema/tools.ts';
import { startStandIn } from '../../support/stand-in.js';

const TOKEN = { body: { access_token: 'token', expires_in: 3600 } };
const entra = ({ body }) =>
  body.resource ? { status: 400, body: { error: 'invalid_target', error_codes: [9010010] } } : TOKEN;
let issuer, server;

beforeEach(async () => {
  [issuer, server] = [await startStandIn(() => TOKEN), await startStandIn(() => ({ status: 404 }))];
});
afterEach(() => Promise.all([issuer.close(), server.close()]));

/** The resource of each token request on the way to the server, which is itself of no interest. */
async function resourcesFor(path, resource) {
  const auth = { tokenUrl: issuer.url, clientId: randomUUID(), clientSecret: 'secret', resource };
  const settings = mcpServer.parse({ id: 'shop', url: server.url + path, auth });
  await expect(new McpServers([]).use('shop', [settings], () => {})).rejects.toThrow('answered');
  return issuer.requests.map(({ body }) => body.resource);
}

test.each([
  ['/mcp', '/mcp'],
  ['/', ''],
  ['/Shop/mcp?key=secret#part', '/Shop/mcp'],
])('a token for the server at %s is asked for its canonical URI', async (path, canonical) => {
  expect(await resourcesFor(path)).toEqual([server.url + canonical]);
});

test.each([
  ['api://shop', 'api://shop'],
  [false, undefined],
  ['false', undefined],
])('resource: %j sends %j', async (resource, sent) => {
  expect(await resourcesFor('/mcp', resource)).toEqual([sent]);
});

test('an endpoint that refuses the default is asked without it', async () => {
  issuer.answer = entra;
  expect(await resourcesFor('/mcp')).toEqual([`${server.url}/mcp`, undefined]);
  expect(server.requests[0].headers.authorization).toBe('Bearer token');
});

test('a resource that was set is never dropped', async () => {
  issuer.answer = entra;
  expect(await resourcesFor('/mcp', 'api://shop')).toEqual(['api://shop']);
  expect(server.requests).toEqual([]);
});
