import type { Assembly } from '../../baton.ts';
import {
  findVersion,
  listVersions,
  type VersionPage,
  type VersionWithDocument,
} from '../../store/config-versions.ts';
import { requireMigrated } from '../../store/migrations.ts';
import { rollBack, type RolledBack } from '../../store/rollback.ts';
import { GatewayApi } from '../../gateway/api-client.ts';
import { localAuthor } from './author.ts';

/** The published versions, wherever a command reaches them. */
export interface Versions {
  list(limit: number, before?: number): Promise<VersionPage>;
  find(version: number): Promise<VersionWithDocument>;
  rollBack(version?: number): Promise<RolledBack>;
}

export function versionsAtGateway(url: string): Versions {
  const api = new GatewayApi(url);
  return {
    list: (limit, before) =>
      api.request('GET', `/v1/config/versions?limit=${limit}${before ? `&cursor=${before}` : ''}`),
    find: (version) => api.request('GET', `/v1/config/versions/${version}`),
    rollBack: (version) => api.request('POST', '/v1/config/rollback', { version }),
  };
}

export async function versionsInDatabase(baton: Assembly): Promise<Versions> {
  const { db } = baton.store;
  await requireMigrated(db);
  return {
    list: (limit, before) => listVersions(db, limit, before),
    find: (version) => findVersion(db, version),
    rollBack: (version) => rollBack(db, baton.apply.bind(baton), localAuthor('database'), version),
  };
}
