import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { METRICS_TYPE, metricsText } from '../../plumbing/metrics.ts';
import type { Context } from '../context.ts';
import { HttpProblem, problem } from '../problems.ts';
import { json } from '../schemas.ts';

const ok = z.object({ ok: z.boolean() });

const health = createRoute({
  method: 'get',
  path: '/healthz',
  operationId: 'health',
  summary: 'Say whether the process is alive',
  security: [],
  responses: { 200: json('It is alive.', ok) },
});

const readiness = createRoute({
  method: 'get',
  path: '/readyz',
  operationId: 'readiness',
  summary: 'Say whether an event would be accepted',
  security: [],
  responses: { 200: json('It is ready.', ok), 503: problem('It is not ready, and the answer says why.') },
});

const metrics = createRoute({
  method: 'get',
  path: '/metrics',
  operationId: 'metrics',
  summary: "Read this process's Prometheus metrics",
  security: [],
  responses: { 200: { description: "The metrics, in Prometheus's text format." } },
});

export function healthRoutes(app: OpenAPIHono, { sender, whyNotReady }: Context): void {
  app.openapi(health, (c) => c.json({ ok: true }, 200));
  app.openapi(metrics, async (c) => c.body(await metricsText(), 200, { 'content-type': METRICS_TYPE }));
  app.openapi(readiness, async (c) => {
    const reason = whyNotReady?.();
    if (reason) throw new HttpProblem(503, reason);
    if (!(await sender.takesEvents()))
      throw new HttpProblem(503, 'Temporal cannot be reached, or stores nothing.');
    return c.json({ ok: true }, 200);
  });
}
