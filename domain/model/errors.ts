/** An error in words. Logs get this and not the error, which can carry a connection and its password. */
export function messageOf(error: unknown): string {
  // Node reports a refused connection to a name with several addresses as an aggregate with no message.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return typeof error === 'object' && error && 'message' in error ? String(error.message) : String(error);
}

/** The code that Node or Postgres gave an error, or an empty text. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** This process cannot do the work now. It is nobody's failure: a later attempt, or another worker, will. */
export class Postponed extends Error {
  override name = 'Postponed';
}

/** The attempt ends without a result, and the ticket decides again. */
export class Superseded extends Error {
  override name = 'Superseded';
}
