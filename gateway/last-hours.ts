import { z } from 'zod';

const HOUR_MS = 60 * 60 * 1000;

/** The query parameter of a route that looks back in time. */
export function lastHours({
  usually,
  maxDays,
}: {
  usually: number;
  maxDays: number;
}): z.ZodDefault<z.ZodCoercedNumber> {
  return z.coerce
    .number()
    .int()
    .min(1)
    .max(maxDays * 24)
    .default(usually)
    .describe('How many hours to look back.');
}

export function hoursAgo(hours: number, now = new Date()): Date {
  return new Date(now.getTime() - hours * HOUR_MS);
}
