import type { OpenAPIHono } from '@hono/zod-openapi';
import { SpanKind, trace } from '@opentelemetry/api';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { inSpan } from '../plumbing/tracing.ts';
import { HttpProblem } from './problems.ts';

interface Route {
  path: string;
  getRoutingPath(): string;
}

/**
 * Gives each POST to a route a span.
 * Only routes that take events are traced, so each trace follows one event.
 */
export function traceRoute(app: OpenAPIHono, route: Route): void {
  app.post(route.getRoutingPath(), (c, next) => {
    const options = {
      kind: SpanKind.SERVER,
      // A host program that traces its own server has read the header already.
      parent: trace.getActiveSpan() ? undefined : c.req.header('traceparent'),
      attributes: { 'http.request.method': 'POST', 'http.route': route.path },
    };
    return inSpan(`POST ${route.path}`, options, async (span) => {
      await next();
      const { status } = c.res;
      span?.describe(() => ({ 'http.response.status_code': status }));
      if (status >= 500) span?.fail(String(status));
    });
  });
}

export function limitBody(maxBytes: number): MiddlewareHandler {
  const detail = `A request must be ${Math.round(maxBytes / 2 ** 20)} MB (${maxBytes} bytes) at most.`;
  return bodyLimit({
    maxSize: maxBytes,
    onError() {
      const response = new HttpProblem(413, detail).toResponse();
      // The rest of the body is never read, so the connection cannot carry another request.
      response.headers.set('connection', 'close');
      return response;
    },
  });
}
