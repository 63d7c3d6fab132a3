import type { RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { METRICS_TYPE, metricsText } from '../activities/metrics.ts';

const handle = getRequestListener(
  new Hono()
    .get('/healthz', (c) => c.json({ ok: true }))
    .get('/metrics', async (c) => c.body(await metricsText(), 200, { 'content-type': METRICS_TYPE })).fetch,
);

/** What a worker serves over HTTP. */
export const probes: RequestListener = (request, response) => void handle(request, response);
