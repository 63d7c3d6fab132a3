import { embedBatch } from '../agents/knowledge/vectors.ts';
import { RemoteError, summarizeFailure } from '../plumbing/http.ts';
import { withHeartbeats } from './heartbeats.ts';
import type { Services } from './services.ts';

export function embedPassages(services: Services): Promise<boolean> {
  return withHeartbeats(async () => {
    const config = await services.store.configs.latest();
    services.readiness.require(config);
    return embedBatch(services, config).catch((error: unknown) => {
      // An endpoint's own words must stay out of Temporal's history.
      throw error instanceof RemoteError ? RemoteError.saying(summarizeFailure(error), error) : error;
    });
  });
}
