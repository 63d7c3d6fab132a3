import type { Outcome } from '../../domain/model/causes.ts';
import { contentAttributes, inSpan } from '../../plumbing/tracing.ts';
import type { Request } from './request.ts';

/** A try at a tool in the words of OpenTelemetry's GenAI conventions. */
export function traceToolCall(
  { context, tool, args, key }: Request,
  call: () => Promise<Outcome>,
): Promise<Outcome> {
  const { secrets } = context.config;
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': tool.id,
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.call.id': key,
  };
  return inSpan(`execute_tool ${tool.id}`, { attributes }, async (span) => {
    span?.describe(() => contentAttributes({ 'gen_ai.tool.call.arguments': args }, secrets));
    const outcome = await call();
    if (outcome.ok)
      span?.describe(() => contentAttributes({ 'gen_ai.tool.call.result': outcome.value }, secrets));
    else span?.fail('refused');
    return outcome;
  });
}
