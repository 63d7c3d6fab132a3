import { z } from 'zod';
import { checked, list } from './values.ts';

const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const DAY = `(${DAYS.join('|')})`;
const TIME = '(([01]?\\d|2[0-3]):[0-5]\\d|24:00)';

const zone = checked((timeZone) => {
  try {
    Intl.DateTimeFormat('en', { timeZone });
    return null;
  } catch {
    return 'must be a time zone such as Europe/Vienna';
  }
});

export const hours = z.strictObject({
  zone: zone.describe('A time zone, such as `Europe/Vienna`.'),
  open: z
    .record(
      z.string().regex(new RegExp(`^${DAY}(-${DAY})?$`, 'i')),
      list(z.string().regex(new RegExp(`^${TIME} ?- ?${TIME}$`), 'must read like 09:00-17:00')),
      {
        error: (issue) =>
          issue.code === 'invalid_key' ? 'must be a day or days, such as sat or mon-fri' : undefined,
      },
    )
    .describe(
      'The opening times, such as `09:00-17:00`, by a day or days, such as `sat` or `mon-fri`. A span that ends before it starts runs past midnight.',
    ),
  closed: list(z.iso.date()).default([]).describe('Days on which the team is not in, such as `2026-12-25`.'),
});

type Hours = z.output<typeof hours>;

/** A span that ends before it starts runs past midnight, into the next day. */
export function isWithinHours({ zone: timeZone, open, closed }: Hours, now: number): boolean {
  // Swedish writes dates and times the ISO way.
  const [date = '', time = ''] = new Date(now).toLocaleString('sv', { timeZone }).split(' ');
  if (closed.includes(date)) return false;
  const today = (new Date(date).getUTCDay() + 6) % 7;
  const minute = minuteOf(time);
  return Object.entries(open).some(([days, spans]) =>
    spans.some((span) => {
      const [from = 0, to = 0] = span.split('-').map(minuteOf);
      if (from < to) return covers(days, today) && minute >= from && minute < to;
      return (covers(days, today) && minute >= from) || (covers(days, (today + 6) % 7) && minute < to);
    }),
  );
}

function covers(days: string, day: number): boolean {
  const [first = 0, last = first] = days.split('-').map((name) => DAYS.indexOf(name.toLowerCase()));
  return (day - first + 7) % 7 <= (last - first + 7) % 7;
}

function minuteOf(time: string): number {
  const [hour = 0, minute = 0] = time.split(':').map(Number);
  return hour * 60 + minute;
}
