import { byId } from '../domain/model/config.ts';
import type { Installed } from './plugins.ts';
import type { Problem } from './problems.ts';
import type { CheckSettings } from './schema/checks.ts';

/** A plugin's check applies even if the configuration does not name it. It then runs after the named ones. */
export function withPluginChecks(written: CheckSettings[], { checks }: Installed): CheckSettings[] {
  return [...written, ...checks.filter(({ id }) => !byId(written, id)).map(({ id }) => ({ id }))];
}

export function lackingChecks(checks: CheckSettings[], plugins: Installed): Problem[] {
  return checks.flatMap(({ id, deny, judge }, index) =>
    deny || judge || byId(plugins.checks, id)
      ? []
      : {
          path: ['checks', index],
          message: `the check ${id} has no deny and no judge, and is not in the plugins`,
        },
  );
}
