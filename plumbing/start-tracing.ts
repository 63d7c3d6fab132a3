import { diag, DiagLogLevel } from '@opentelemetry/api';
import {
  getBooleanFromEnv,
  getStringFromEnv,
  getStringListFromEnv,
  setGlobalErrorHandler,
} from '@opentelemetry/core';
import type { Logger } from 'pino';
import { describeFailure } from './http.ts';
import { within } from './within.ts';

/** The longest that a hanging collector can hold up a shutdown. */
const FLUSH_LIMIT_MS = 2000;
/** A collector that is down fails every batch, so warnings are spaced out. */
const WARN_EVERY_MS = 60_000;

/**
 * For the commands: loads and starts the SDK if the environment asks for traces, and gives how to flush it.
 * A wrong value only warns, since these variables are often set for a whole cluster.
 */
export async function startTracing(service: string, log: Logger): Promise<() => Promise<void>> {
  const endpoint = exporterSetting('ENDPOINT');
  const exporters = getStringListFromEnv('OTEL_TRACES_EXPORTER') ?? [endpoint ? 'otlp' : 'none'];
  if (getBooleanFromEnv('OTEL_SDK_DISABLED') || exporters.includes('none')) return async () => {};
  const reason = whyUnusable(exporterSetting('PROTOCOL'), endpoint);
  if (reason) {
    log.warn({ reason }, 'Tracing is off');
    return async () => {};
  }

  const { NodeSDK, resources } = await import('@opentelemetry/sdk-node');
  const sdk = new NodeSDK({
    resource: resources
      .defaultResource()
      .merge(resources.resourceFromAttributes({ 'service.name': service })),
    // By default it would also send the process's arguments, and export metrics and logs.
    resourceDetectors: [resources.envDetector],
    metricReaders: [],
    logRecordProcessors: [],
  });
  const warn = warnerFor(log, endpoint ? [endpoint] : []);
  const logger = { error: warn, warn, info: warn, debug: warn, verbose: warn };
  diag.setLogger(logger, { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true });
  setGlobalErrorHandler(warn);
  sdk.start();
  return () =>
    within(FLUSH_LIMIT_MS, sdk.shutdown(), 'the collector did not take the last spans').catch(warn);
}

/** In place of such a value, the SDK would use its default protocol or address. */
function whyUnusable(protocol = 'http/protobuf', endpoint?: string): string | null {
  if (protocol === 'grpc') return null;
  if (protocol !== 'http/protobuf' && protocol !== 'http/json')
    return 'OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf, http/json or grpc';
  const isUsable = !endpoint || (/^https?:\/\//i.test(endpoint) && URL.canParse(endpoint));
  return isUsable ? null : 'OTEL_EXPORTER_OTLP_ENDPOINT must be an http:// or https:// URL';
}

function exporterSetting(name: string): string | undefined {
  return (
    getStringFromEnv(`OTEL_EXPORTER_OTLP_TRACES_${name}`) ?? getStringFromEnv(`OTEL_EXPORTER_OTLP_${name}`)
  );
}

function warnerFor(log: Logger, secrets: string[]): (problem: unknown) => void {
  let quietUntil = 0;
  return (problem) => {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + WARN_EVERY_MS;
    log.warn({ reason: describeFailure(problem, secrets) }, 'Traces may be lost');
  };
}
