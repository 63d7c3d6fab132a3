import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { McpProgram } from '../../config/plugins.ts';
import type { Json } from '../../domain/model/json.ts';
import { parseExact, parseJson, writeJson } from '../../plumbing/json.ts';
import { within } from '../../plumbing/within.ts';

// The SDK reads and writes JSON itself, and would round long numbers. So they pass through it as tagged texts,
// and are numbers only on the wire.

const TAG = `${randomUUID()}:`;
const TAGGED = new RegExp(String.raw`"${TAG}(-?\d+)"`, 'g');
const MAX_LINE_CHARACTERS = 10 * 1024 * 1024;
const EXIT_TIMEOUT_MS = 2000;

/** A value that may hold BigInts, as the SDK can carry it. */
export function tagged(value: unknown): Json {
  return tagsIn(writeJson(value));
}

/** What the SDK has carried, with a BigInt for each long number. */
export function untagged(value: unknown): unknown {
  return parseExact(wireText(JSON.stringify(value)));
}

/** A `fetch` for the Streamable HTTP transport. */
export async function fetchTagged(address: string | URL, init: RequestInit): Promise<Response> {
  const body = typeof init.body === 'string' ? wireText(init.body) : init.body;
  const response = await fetch(address, { ...init, body });
  if (!response.ok || !response.body) return response;
  if (!response.headers.get('content-type')?.includes('text/event-stream'))
    return new Response(taggedText(await response.text()), response);
  const events = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(byLine((line) => line.replace(/(?<=^data:).+/s, (data) => ` ${taggedText(data.trim())}`)))
    .pipeThrough(new TextEncoderStream());
  return new Response(events, response);
}

/** Talks to a program over its standard input and output. The SDK's transport cannot be given a parser. */
export class ProgramTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly stderr = new PassThrough();
  readonly #program: Omit<McpProgram, 'id'>;
  #child: ChildProcessWithoutNullStreams | undefined;

  constructor(program: Omit<McpProgram, 'id'>) {
    this.#program = program;
  }

  async start(): Promise<void> {
    const { getDefaultEnvironment } = await import('@modelcontextprotocol/sdk/client/stdio.js');
    const { deserializeMessage } = await import('@modelcontextprotocol/sdk/shared/stdio.js');
    const { command, args = [], env, cwd } = this.#program;
    const child = spawn(command, args, { env: { ...getDefaultEnvironment(), ...env }, cwd });
    this.#child = child;
    for (const source of [child, child.stdin]) source.on('error', (error: Error) => this.onerror?.(error));
    child.on('close', () => {
      this.#child = undefined;
      this.onclose?.();
    });
    child.stderr.pipe(this.stderr);
    const linesOf = lineSplitter();
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = linesOf(chunk);
      if (!lines) child.kill('SIGKILL');
      for (const line of lines ?? []) {
        try {
          this.onmessage?.(deserializeMessage(taggedText(line)));
        } catch (cause) {
          this.onerror?.(new Error('The program printed a line that is no message', { cause }));
        }
      }
    });
    await once(child, 'spawn');
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#child) throw new Error('The program has ended');
    this.#child.stdin.write(`${wireText(JSON.stringify(message))}\n`);
  }

  async close(): Promise<void> {
    this.#child?.stdin.end();
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      const child = this.#child;
      if (child) await within(EXIT_TIMEOUT_MS, once(child, 'close')).catch(() => child.kill(signal));
    }
  }
}

function tagsIn(text: string): Json {
  return parseJson(text, (digits) => TAG + digits);
}

function wireText(text: string): string {
  return text.replaceAll(TAGGED, '$1');
}

/** What is not JSON is left for the SDK to deal with. */
function taggedText(text: string): string {
  try {
    return JSON.stringify(tagsIn(text));
  } catch {
    return text;
  }
}

function byLine(map: (line: string) => string): TransformStream<string, string> {
  const linesOf = lineSplitter();
  return new TransformStream({
    transform(chunk, stream) {
      const lines = linesOf(chunk);
      if (!lines) stream.error(new Error(`A line has more than ${MAX_LINE_CHARACTERS} characters`));
      for (const line of lines ?? []) stream.enqueue(`${map(line)}\n`);
    },
  });
}

/** Gives the lines that each chunk completes, or null once a line is too long. */
function lineSplitter(): (chunk: string) => string[] | null {
  let rest = '';
  return (chunk) => {
    const lines = (rest + chunk).split(/\r?\n/);
    rest = lines.pop() ?? '';
    return rest.length > MAX_LINE_CHARACTERS ? null : lines;
  };
}
