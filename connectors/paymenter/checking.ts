import { z } from 'zod';
import type { Target } from '../../domain/model/config.ts';
import { type ApiCall, problemWith } from '../api.ts';
import { document, MESSAGE_INCLUDES, type PaymenterSettings } from './api.ts';
import { moveToDepartment } from './departments.ts';

/** The writes are invalid on purpose, so they change nothing: 422 means permitted, and 403 means not. */
export async function check(
  { botUserId }: PaymenterSettings,
  api: ApiCall,
  targets: Target[],
): Promise<string[]> {
  const tickets = api(document, 'GET', '/tickets?per_page=1');
  const refused = await problemWith('apiKey', tickets, 403);
  if (refused) return [refused];
  const number = (await tickets.catch(() => null))?.items[0]?.id ?? '0';
  const permission = (name: string, call: Promise<unknown>, ...harmless: number[]): Promise<string | null> =>
    problemWith(`the permission admin.${name}`, call, ...harmless);
  const bot = api(document, 'GET', `/users/${botUserId}`);
  const problems = await Promise.all([
    permission('tickets.view', tickets),
    permission(
      'tickets.update',
      api(z.unknown(), 'PATCH', `/tickets/${number}`, { priority: 'none' }),
      404,
      422,
    ),
    permission('ticket_messages.view', api(document, 'GET', '/ticket-messages?per_page=1')),
    permission('ticket_messages.create', api(z.unknown(), 'POST', '/ticket-messages', {}), 422),
    permission('users.view', bot, 404),
    problemWith('botUserId', bot, 403),
  ]);
  const found = problems.filter((problem) => problem !== null);
  if (found.length > 0) return found;
  // Older versions do not know every include.
  const polling = api(document, 'GET', `/ticket-messages?per_page=1&${MESSAGE_INCLUDES}`);
  const others = [await problemWith('this version of Paymenter cannot be polled', polling)];
  for (const target of targets) {
    if ('team' in target)
      others.push(await problemWith('handoff', moveToDepartment(api, number, target.team, true), 404));
  }
  return others.filter((problem) => problem !== null);
}
