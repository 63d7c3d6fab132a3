import { createInterface } from 'node:readline';

// An MCP server that writes its own JSON, as one in a language with 64-bit numbers does. Run, it speaks over
// standard input and output.

const TOOL =
  `{"name":"it","inputSchema":{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object",
"properties":{"id":{"type":"integer","maximum":9223372036854775807}}},
"outputSchema":{"type":"object","properties":{"id":{"type":"integer"}}}}`.replaceAll('\n', '');

/** The tool gives an id, and says how the arguments were written. */
export function answerTo(line) {
  const { id, method, params } = JSON.parse(line);
  const got = JSON.stringify(/"arguments":(\{.*?\})/.exec(line)?.[1] ?? '');
  const result = {
    initialize: `{"protocolVersion":"${params?.protocolVersion}","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}`,
    'tools/list': `{"tools":[${TOOL}]}`,
    'tools/call': `{"content":[],"structuredContent":{"id":1893456120987654321,"got":${got}}}`,
  }[method];
  return result && `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
}

if (process.argv[2] === 'stdio') {
  const lines = createInterface({ input: process.stdin });
  lines.on('line', (line) => console.log(answerTo(line) ?? ''));
}
