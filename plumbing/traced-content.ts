import type { Attributes } from '@opentelemetry/api';
import { withoutSecrets } from './secrets.ts';

const ASKS_FOR_CONTENT = /^(true|span_only|span_and_event)$/i;
/** Each text is cut, and not the whole, so that an attribute stays JSON. */
const MAX_TEXT_CHARACTERS = 8000;

/**
 * Messages and tool data reach a span only through this:
 * as JSON, without secrets, and if the operator opts in.
 */
export function contentAttributes(content: Record<string, unknown>, secrets: string[]): Attributes {
  if (!ASKS_FOR_CONTENT.test(process.env['OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT'] ?? ''))
    return {};
  const clean = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? withoutSecrets(value, secrets).slice(0, MAX_TEXT_CHARACTERS) : value;
  return Object.fromEntries(
    Object.entries(content).map(([name, value]) => [name, JSON.stringify(value, clean)]),
  );
}
