import { diag, DiagLogLevel } from '@opentelemetry/api';
import { setGlobalErrorHandler } from '@opentelemetry/core';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BatchSpanProcessor, ConsoleSpanExporter, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import type { Logger } from 'pino';
import { describeFailure } from './http.ts';
import type { TracingSettings } from './start-tracing.ts';
import { within } from './within.ts';

/** The longest that a hanging collector can hold up a shutdown. */
const FLUSH_LIMIT_MS = 2000;
/** A collector that is down fails every batch, so warnings are spaced out. */
const WARN_EVERY_MS = 60_000;

const OTLP_EXPORTERS = {
  'http/protobuf': () => import('@opentelemetry/exporter-trace-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-trace-otlp-http'),
  grpc: () => import('@opentelemetry/exporter-trace-otlp-grpc'),
};

/** Registers the process's provider. The SDK reads the endpoint, headers, sampler and limits by itself. */
export async function startSdk(
  { exporters, protocol, endpoint }: TracingSettings,
  service: string,
  log: Logger,
): Promise<() => Promise<void>> {
  const warn = warnerFor(log, endpoint ? [endpoint] : []);
  diag.setLogger({ error: warn, warn, info: warn, debug: warn, verbose: warn }, DiagLogLevel.WARN);
  setGlobalErrorHandler(warn);

  const { OTLPTraceExporter } = await OTLP_EXPORTERS[protocol]();
  const provider = new NodeTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': service }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: exporters.map(
      (name) => new BatchSpanProcessor(name === 'otlp' ? new OTLPTraceExporter() : new ConsoleSpanExporter()),
    ),
  });
  provider.register();
  return () =>
    within(FLUSH_LIMIT_MS, provider.shutdown(), 'the collector did not take the last spans').catch(warn);
}

function warnerFor(log: Logger, secrets: string[]): (problem: unknown) => void {
  let quietUntil = 0;
  return (problem) => {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + WARN_EVERY_MS;
    log.warn({ reason: describeFailure(problem, secrets) }, 'Traces may be lost');
  };
}
