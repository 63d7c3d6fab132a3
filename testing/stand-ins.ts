import assert from 'node:assert/strict';
import type { JsonObject } from '../domain/model/json.ts';

/** Gives the model's message. */
type ModelTurn = () => JsonObject | Promise<JsonObject>;

export function says(content: string): JsonObject {
  return { content };
}

export function calls(name: string): JsonObject {
  return {
    content: null,
    tool_calls: [{ id: 'call', type: 'function', function: { name, arguments: '{}' } }],
  };
}

/** Stands in for what Baton calls besides the helpdesk: an alert channel at `/alerts`, and a chat model. */
export class StandIns {
  alertCount = 0;
  #turns: ModelTurn[] = [];
  #unexpectedCalls = 0;

  reset(): void {
    this.alertCount = this.#unexpectedCalls = 0;
    this.#turns = [];
  }

  scriptModel(...turns: ModelTurn[]): void {
    this.#turns = turns;
  }

  requireScriptFollowed(): void {
    assert.equal(this.#unexpectedCalls, 0, 'The model was asked more often than expected.');
    assert.equal(this.#turns.length, 0, 'The model was asked less often than expected.');
  }

  async answer(request: Request): Promise<Response> {
    if (new URL(request.url).pathname === '/alerts') {
      this.alertCount++;
      return Response.json({});
    }
    const turn = this.#turns.shift();
    if (!turn) {
      this.#unexpectedCalls++;
      return Response.json({}, { status: 400 });
    }
    const message = { role: 'assistant', ...(await turn()) };
    return Response.json({
      choices: [{ index: 0, finish_reason: 'stop', message }],
      usage: { total_tokens: 100 },
    });
  }
}
