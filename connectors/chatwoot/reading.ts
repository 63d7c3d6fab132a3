import { z } from 'zod';
import type { ApiCall } from '../api.ts';
import { needsEarlierPosts } from './echoes.ts';
import { type Message, message } from './shapes.ts';

const PAGE_SIZE = 20;
const MAX_PAGES = 50;

export async function messagesBackTo(user: ApiCall, path: string, sinceId: number): Promise<Message[]> {
  const messages: Message[] = [];
  for (let count = 0; count < MAX_PAGES; count++) {
    const page = await pageBefore(user, path, messages[0]?.id);
    messages.unshift(...page);
    if (page.length < PAGE_SIZE) break;
    if (page.some(({ id }) => id <= sinceId) && !needsEarlierPosts(messages)) break;
  }
  return messages;
}

/** Oldest first. Without an id, the latest page. */
export async function pageBefore(user: ApiCall, path: string, id: number | undefined): Promise<Message[]> {
  const query = id === undefined ? '' : `?before=${id}`;
  return (await user(z.object({ payload: z.array(message) }), 'GET', `${path}/messages${query}`)).payload;
}
