import { createHash } from 'node:crypto';
import type { FunctionCall } from '../../domain/model/dialogue.ts';
import type { Line } from './prompt.ts';

// Reshapes a conversation so that even the strictest servers accept it. The rules here are Mistral's.

/** Filled in where a server demands a message from the model, and there was none. */
export const NOTHING_SAID = '[No message]';

const CALL_ID_LENGTH = 9;

/** `reader` is the model that is asked. It gets back its own native parts, and never another model's. */
export function strictLines(lines: Line[], reader: string): Line[] {
  const said = lines.filter((line) => line.role !== 'model' || line.text || line.calls.length > 0);
  return withForeignIds(endingWithInput(said), reader).flatMap((line, index, all): Line[] =>
    line.role === 'user' && all[index - 1]?.role === 'result'
      ? [{ role: 'model', text: NOTHING_SAID, calls: [] }, line]
      : [line],
  );
}

/**
 * Moves the last user line behind any bot messages after it, such as a helpdesk's greeting. A model would
 * continue a bot message that ended the request.
 */
function endingWithInput(lines: Line[]): Line[] {
  const last = lines.findLastIndex(({ role }) => role !== 'model');
  const input = lines[last];
  return input?.role === 'user' ? [...lines.toSpliced(last, 1), input] : lines;
}

function withForeignIds(lines: Line[], reader: string): Line[] {
  let idFor = (id: string): string => id;
  return lines.map((line, index) => {
    if (line.role === 'result') return { ...line, callId: idFor(line.callId) };
    if (line.role === 'user') return line;
    const isForeign = line.native !== undefined && line.native.by !== reader;
    idFor = (id) => (isForeign ? plainCallId(`${index} ${id}`) : id);
    const calls = line.calls.map((call) => ({ ...withValidJson(call), id: idFor(call.id) }));
    return { ...line, calls, native: isForeign ? undefined : line.native };
  });
}

/** Nine letters and digits, which every server takes. */
export function plainCallId(seed: string): string {
  return createHash('sha256').update(seed).digest('hex').slice(0, CALL_ID_LENGTH);
}

/** Some servers refuse a history in which the model's own arguments are not JSON. */
function withValidJson(call: FunctionCall): FunctionCall {
  try {
    JSON.parse(call.arguments);
    return call;
  } catch {
    return { ...call, arguments: '{}' };
  }
}
