import type { State } from '../domain/view.ts';

export const STATE_LABELS: Record<State, string> = {
  idle: 'Idle',
  working: 'Working',
  paused: 'Paused',
  follow_up: 'Follow-up',
  taken_over: 'Taken over',
  handed_off: 'Handed off',
};

const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

/** In the reader's zone, and without the day if that is today. */
export function showTime(iso: string): string {
  const date = new Date(iso);
  return (date.toDateString() === new Date().toDateString() ? TIME : DAY_AND_TIME).format(date);
}

export function shorten(text: string, maxCharacters: number): string {
  return text.length > maxCharacters ? `${text.slice(0, maxCharacters).toWellFormed()}…` : text;
}
