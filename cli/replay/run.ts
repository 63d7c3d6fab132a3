import { allModels, isUsable } from '../../config/models.ts';
import { findPluginsFile, loadPlugins } from '../../config/plugins-file.ts';
import { messageOf } from '../../domain/model/errors.ts';
import { NO_USAGE } from '../../domain/model/usage.ts';
import type { Baseline } from '../../gateway/routes/recordings.ts';
import { ticketCount } from '../customers.ts';
import { GatewayApi } from '../gateway-api.ts';
import { Budget } from '../scenarios/budget.ts';
import type { Limits } from '../scenarios/limits.ts';
import { type Listener, runJobs } from '../scenarios/run.ts';
import { sandboxLoader } from '../scenarios/sandbox-config.ts';
import type { Sandbox } from '../scenarios/sandbox.ts';
import { onBaseline } from './baseline.ts';
import { type Replayed, replayTicket } from './replay.ts';
import { type ReplayReport, reportOn } from './report.ts';
import { fetchRecording, type Selection, selectTickets } from './selection.ts';

const NO_MODEL = 'These tickets used a chat model, and none is usable here. Is its key set?';

export interface ReplayOptions extends Selection, Limits {
  config: string;
  plugins?: string;
  url: string;
}

/** It only reads from the gateway, and holds one ticket at a time. */
export async function runReplay(options: ReplayOptions, listener: Listener<Replayed>): Promise<ReplayReport> {
  const api = new GatewayApi(options.url);
  const plugins = await loadPlugins(findPluginsFile(options.plugins, process.env, options.config));
  const { models } = (await sandboxLoader(options.config, plugins)({ chat: 'live', tools: {} })).parsed;
  const budget = new Budget(options, models, listener.report);
  const baseline = await api.request<Baseline>('GET', '/v1/replay/baseline');
  const load = sandboxLoader(options.config, plugins, (document) => onBaseline(document, baseline));
  const ids = await selectTickets(api, options);
  if (ids.length === 0) throw new Error('There is no ticket to replay.');

  async function replay(sandbox: Sandbox, ticketId: string): Promise<Replayed> {
    const { whyStopped } = budget;
    if (whyStopped) return { ticketId, result: 'stopped', reason: whyStopped };
    const recording = await fetchRecording(api, ticketId).catch(messageOf);
    if (typeof recording === 'string') {
      budget.charge(NO_USAGE, { isError: true });
      return { ticketId, result: 'error', reason: recording };
    }
    const usedModel = recording.steps.some(({ entries }) =>
      entries.some(({ type }) => type === 'model.called'),
    );
    if (usedModel && !allModels(models).some(isUsable)) sandbox.warn(NO_MODEL);
    return replayTicket(sandbox, recording, load, budget, baseline.reviews);
  }

  listener.report(`Replaying ${ticketCount(ids.length)} through ${options.config}, on throwaway servers.`);
  const jobs = ids.map((id) => ({ plugins, run: (sandbox: Sandbox) => replay(sandbox, id) }));
  return reportOn(await runJobs(jobs, 'tickets', listener), budget.spent);
}
