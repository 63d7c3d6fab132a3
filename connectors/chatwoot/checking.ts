import { z } from 'zod';
import type { Target } from '../../domain/model/config.ts';
import { type ApiCall, problemWith } from '../api.ts';
import { type Apis, idOf, labelOf } from './outbound.ts';

const labels = z.object({ payload: z.array(z.object({ title: z.string() })) });

export async function check({ bot, user }: Apis, targets: Target[]): Promise<string[]> {
  const [reading, posting] = await Promise.all([
    problemWith('userToken cannot list conversations', user(z.unknown(), 'GET', '/conversations?page=1')),
    // No conversation has the number 0, so a 404 shows that the token was accepted.
    problemWith(
      'botToken cannot change conversations',
      bot(z.unknown(), 'POST', '/conversations/0/toggle_status', { status: 'open' }),
      404,
    ),
  ]);
  const problems = [reading, posting];
  for (const target of reading ? [] : targets) {
    if ('team' in target) problems.push(await problemWith('handoff', idOf(user, 'teams', target.team)));
    if ('person' in target) problems.push(await problemWith('handoff', idOf(user, 'agents', target.person)));
  }
  return problems.filter((problem) => problem !== null);
}

/** The API takes any label, but the dashboard shows only the account's own. */
export async function missingLabels(user: ApiCall, tags: string[]): Promise<string[]> {
  if (tags.length === 0) return [];
  const titles = (await user(labels, 'GET', '/labels')).payload.map(({ title }) => title);
  return [...new Set(tags.map(labelOf))]
    .filter((label) => !titles.includes(label))
    .map((label) => `Chatwoot has no label "${label}", so the team will not see that tag`);
}
