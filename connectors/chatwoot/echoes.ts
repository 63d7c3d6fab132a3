import type { Message } from './shapes.ts';

// A messenger such as WhatsApp reports every message that the account sends. If that report overtakes the
// answer to Chatwoot's own request, Chatwoot stores our reply again, as if a teammate had written it in the
// messenger's app. Such a copy is an echo, and must not count as a teammate reply.

const ECHO_WINDOW_MS = 5 * 60_000;
const MARKDOWN_LINK = /\[([^[\]]{0,500})\]\(([^()\s]{1,2000})\)/g;

export function isFromApp({ message_type, content_attributes }: Message): boolean {
  return message_type === 'outgoing' && Boolean(content_attributes?.external_echo);
}

export function isEcho(message: Message, thread: Message[]): boolean {
  const text = withoutMarks(message.content ?? '');
  if (!isFromApp(message) || text === '') return false;
  return thread.some(
    (post) =>
      post.sender?.type === 'agent_bot' &&
      !post.private &&
      post.id < message.id &&
      message.created_at - post.created_at <= ECHO_WINDOW_MS &&
      // A channel may render a Markdown link as it is, as its URL, or as its text and URL.
      ['$&', '$2', '$1 $2'].some(
        (link) => withoutMarks((post.content ?? '').replaceAll(MARKDOWN_LINK, link)) === text,
      ),
  );
}

/** Whether one of these messages may be the echo of a post that is on an earlier page. */
export function needsEarlierPosts(thread: Message[]): boolean {
  const start = thread[0]?.created_at ?? 0;
  return thread.some(
    (message) =>
      isFromApp(message) && message.created_at - start <= ECHO_WINDOW_MS && !isEcho(message, thread),
  );
}

function withoutMarks(text: string): string {
  return text.replaceAll(/[\s\u200b*_~`#<>•\\-]/g, '');
}
