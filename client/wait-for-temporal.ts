import { Connection, isGrpcServiceError } from '@temporalio/client';
import { type Absence, type Wait, waitFor } from '../plumbing/wait-for.ts';
import { cancelledBy, type TemporalTarget } from './temporal.ts';

const LOOK_LIMIT_MS = 5000;
const GRPC_NOT_FOUND = 5;
const GRPC_PERMISSION_DENIED = 7;
const GRPC_UNAUTHENTICATED = 16;
/** gRPC gives a failed handshake the same code as a server that is down. */
const TLS_FAILURE = /certificate|SSL routines/i;

/** Resolves once Temporal answers and has the namespace. Rejects for what waiting would not mend. */
export function waitForTemporal(target: TemporalTarget, wait: Wait): Promise<void> {
  return waitFor(() => look(target, wait.signal), wait);
}

/** Null if Temporal can be used. */
async function look(
  { connectionOptions, namespace }: TemporalTarget,
  signal: AbortSignal,
): Promise<Absence | null> {
  // A new connection without the SDK's retries, so that neither backs off.
  const connection = Connection.lazy({ ...connectionOptions, interceptors: [] });
  const temporal = `Temporal at ${connection.options.address}`;
  try {
    await cancelledBy(signal, connection, () =>
      connection.withDeadline(Date.now() + LOOK_LIMIT_MS, () =>
        connection.workflowService.describeNamespace({ namespace }),
      ),
    );
    return null;
  } catch (error) {
    if (!isGrpcServiceError(error)) throw error;
    const [code, cause] = [Number(error.code), error.details.trim()];
    if (code === GRPC_UNAUTHENTICATED || code === GRPC_PERMISSION_DENIED)
      throw new Error(
        `${temporal} refused access (${cause}). Check TEMPORAL_API_KEY and TEMPORAL_NAMESPACE.`,
      );
    if (code === GRPC_NOT_FOUND)
      return { reason: `Waiting for ${temporal} to have the namespace ${namespace}`, cause };
    if (TLS_FAILURE.test(cause))
      throw new Error(`TLS with ${temporal} failed (${cause}). Check the TEMPORAL_TLS variables.`);
    return { reason: `Waiting for ${temporal}`, cause };
  } finally {
    await connection.close();
  }
}
