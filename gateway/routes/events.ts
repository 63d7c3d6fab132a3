import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { attributed } from '../../client/attribution.ts';
import { eventSchema, type ValidEvent } from '../../client/events.ts';
import { isReport } from '../../domain/events.ts';
import { refusalOf } from '../../domain/transition.ts';
import { loadTicket, type Store } from '../../store/tickets.ts';
import { isErased } from '../../store/tombstones.ts';
import type { Context } from '../context.ts';
import { HttpProblem, invalid, problem, TOO_LARGE, USUAL_PROBLEMS } from '../problems.ts';
import { json, ticketParams } from '../schemas.ts';
import { traceRoute } from '../tracing.ts';

const sendEvent = createRoute({
  method: 'post',
  path: '/v1/tickets/{id}/events',
  operationId: 'sendEvent',
  summary: 'Send one event',
  request: { params: ticketParams, body: { required: true, ...json('The event.', eventSchema) } },
  responses: {
    202: json(
      'The event is stored. A repeat gets the same answer.',
      z.object({ ticketId: z.string(), eventId: z.string() }),
    ),
    404: problem('The command names an unknown ticket, pause or intent.'),
    409: problem('The command does not apply to the ticket as it stands.'),
    410: problem('The ticket was erased.'),
    ...TOO_LARGE,
    ...USUAL_PROBLEMS,
  },
});

export function eventRoutes(app: OpenAPIHono, { store, sender }: Context): void {
  traceRoute(app, sendEvent);
  app.openapi(sendEvent, async (c) => {
    const ticketId = c.req.valid('param').id;
    const event = attributed(c.req.valid('json'), c.get('caller').name);
    // The workflow has the last word, so an event that cannot be checked now is let in.
    const objection = await sender.tryReading(objectionTo(store, ticketId, event));
    if (objection) throw objection;
    await sender.put(ticketId, event);
    return c.json({ ticketId, eventId: event.id }, 202);
  });
}

async function objectionTo(store: Store, ticketId: string, event: ValidEvent): Promise<HttpProblem | null> {
  const loaded = await loadTicket(store, ticketId, { now: Date.now(), eventId: event.id });
  if (loaded?.isRepeat) return null;
  if (!loaded && (await isErased(store.db, ticketId))) return new HttpProblem(410, 'This ticket was erased.');

  if (isReport(event)) {
    const connector = event.ticket?.connector;
    if (typeof connector !== 'string') return null;
    const { connectors } = loaded?.world.config ?? (await store.configs.latest());
    if (connectors.some(({ id }) => id === connector)) return null;
    return invalid([{ path: ['ticket', 'connector'], message: `there is no connector "${connector}"` }]);
  }

  if (!loaded?.revision) return new HttpProblem(404, `There is no ticket ${ticketId}.`);
  const refusal = refusalOf(loaded.ticket, { ...event, at: loaded.world.now }, loaded.world);
  return refusal && new HttpProblem(refusal.kind === 'unknown' ? 404 : 409, refusal.reason);
}
