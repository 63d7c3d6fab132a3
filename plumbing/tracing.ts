import {
  type Attributes,
  context,
  createContextKey,
  isSpanContextValid,
  ROOT_CONTEXT,
  type Span,
  type SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { parseTraceParent } from '@opentelemetry/core';
import { Superseded } from '../domain/model/errors.ts';
import { RemoteError } from './http.ts';
import { withoutSecrets } from './secrets.ts';

// Nothing here records anything until the process has registered a provider.

const SHARED = createContextKey('baton.shared-attributes');
const ASKS_FOR_CONTENT = /^(true|span_only|span_and_event)$/i;
/** Each text is cut, and not the whole, so that an attribute stays JSON. */
const MAX_TEXT_CHARACTERS = 8000;

interface SpanOptions {
  kind?: SpanKind;
  /** A W3C `traceparent`. Without a valid one, the parent is the active span, if there is one. */
  parent?: string | undefined;
  /** The `traceparent` of each other cause. */
  links?: string[];
  attributes?: Attributes;
  /** Attributes that the spans inside this one get too. */
  shared?: Attributes;
}

export interface OpenSpan {
  /** Lets another process continue the trace. It also carries the decision whether to sample. */
  traceparent: string;
  /** `attributes` is called only for a span that is sampled. */
  describe(attributes: () => Attributes): void;
  /** A failure is only named, since its message may quote a customer or a secret. */
  fail(type: string): void;
}

/** Does the work in a span, which is null while tracing is off. */
export async function inSpan<Result>(
  name: string,
  { kind, parent, links = [], attributes, shared }: SpanOptions,
  work: (span: OpenSpan | null) => Promise<Result>,
): Promise<Result> {
  const remote = parseTraceParent(parent ?? '');
  const outer = remote
    ? trace.setSpanContext(context.active(), { ...remote, isRemote: true })
    : context.active();
  const allShared: Attributes = Object.assign({}, outer.getValue(SHARED), shared);
  const linked = links.flatMap((link) => parseTraceParent(link) ?? []).map((each) => ({ context: each }));
  const span = trace
    .getTracer('baton')
    .startSpan(name, { kind, links: linked, attributes: { ...allShared, ...attributes } }, outer);
  // Without a provider, the API hands back the parent, or no valid span at all.
  const own = span.spanContext();
  if (!isSpanContextValid(own) || own.spanId === trace.getSpanContext(outer)?.spanId) return work(null);

  const open = opened(span);
  try {
    return await context.with(trace.setSpan(outer, span).setValue(SHARED, allShared), () => work(open));
  } catch (error) {
    if (isWithdrawal(error)) span.setAttribute('baton.withdrawn', true);
    else open.fail(typeOf(error));
    throw error;
  } finally {
    span.end();
  }
}

/** The spans of this work begin traces of their own. */
export function outsideTrace<Result>(work: () => Result): Result {
  return context.with(ROOT_CONTEXT, work);
}

function opened(span: Span): OpenSpan {
  const { traceId, spanId, traceFlags } = span.spanContext();
  return {
    traceparent: `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`,
    describe(attributes) {
      if (span.isRecording()) span.setAttributes(attributes());
    },
    fail(type) {
      span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR });
    },
  };
}

/** Work that the ticket no longer wants has not failed. Temporal aborts it with a `CancelledFailure`. */
function isWithdrawal(error: unknown): boolean {
  return error instanceof Superseded || (error instanceof Error && error.name === 'CancelledFailure');
}

function typeOf(error: unknown): string {
  if (error instanceof RemoteError && error.status) return String(error.status);
  return error instanceof Error ? error.constructor.name : '_OTHER';
}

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
