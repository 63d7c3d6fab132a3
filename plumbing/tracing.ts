import {
  type Attributes,
  context,
  createContextKey,
  isSpanContextValid,
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  type SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { Superseded } from '../domain/model/errors.ts';
import { RemoteError } from './http.ts';

// Only OpenTelemetry's API is used here. It does nothing until the process has registered a provider.

const TRACEPARENT = /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})$/;
const SHARED = createContextKey('baton.shared-attributes');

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
  const remote = spanContextOf(parent);
  const outer = remote ? trace.setSpanContext(context.active(), remote) : context.active();
  const allShared: Attributes = Object.assign({}, outer.getValue(SHARED), shared);
  const linked = links.flatMap((link) => spanContextOf(link) ?? []).map((each) => ({ context: each }));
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

function spanContextOf(traceparent = ''): SpanContext | null {
  const [, traceId = '', spanId = '', flags = ''] = TRACEPARENT.exec(traceparent) ?? [];
  const found = { traceId, spanId, traceFlags: parseInt(flags, 16), isRemote: true };
  return isSpanContextValid(found) ? found : null;
}

/** Work that the ticket no longer wants has not failed. Temporal aborts it with a `CancelledFailure`. */
function isWithdrawal(error: unknown): boolean {
  return error instanceof Superseded || (error instanceof Error && error.name === 'CancelledFailure');
}

function typeOf(error: unknown): string {
  if (error instanceof RemoteError && error.status) return String(error.status);
  return error instanceof Error ? error.constructor.name : '_OTHER';
}
