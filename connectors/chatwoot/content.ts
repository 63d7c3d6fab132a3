import type { WireMessage } from '../../client/events.ts';
import type { Message } from './shapes.ts';

// What a message holds: its words, and its files.

type Attachment = NonNullable<Message['attachments']>[number];
type Mail = NonNullable<NonNullable<Message['content_attributes']>['email']>;

/** Chatwoot itself keeps at most this many files of a mail. */
const MAX_INLINE_IMAGES = 15;
const STORED_IMAGE =
  /<img\b[^<>]{0,2000}?\ssrc=["']https?:\/\/[^/"'<>]{1,300}(\/rails\/active_storage\/[^"'<>\s]{1,2000})["'][^<>]{0,2000}>/gi;

export function contentOf(
  { content, attachments: given, content_attributes, message_type }: Message,
  baseUrl: string,
): Pick<WireMessage, 'text' | 'html' | 'newText' | 'attachments'> {
  const mail = message_type === 'incoming' ? content_attributes?.email : null;
  const [plain, html] = [mail?.text_content?.full, mail?.html_content?.full ?? undefined];
  const words = [content, ...(given ?? []).map(wordsOf)].filter(Boolean).join('\n');
  const files = (given ?? []).flatMap(({ data_url: url, content_type, file_type }) => {
    // A voice note may be stored as a video, or as bytes of no type.
    const isMistyped = file_type === 'audio' && !content_type?.startsWith('audio/');
    return url ? { url, contentType: (isMistyped ? null : content_type) ?? file_type ?? undefined } : [];
  });
  return {
    text: plain?.replaceAll(STORED_IMAGE, '') ?? (html ? undefined : words),
    html,
    newText: mail ? newTextByChatwoot(mail) : undefined,
    attachments: [...files, ...(mail ? inlineImagesOf(mail, baseUrl) : [])],
  };
}

/** Despite their names, `reply` is the whole mail as text, and `quoted` is that without what it quotes. */
function newTextByChatwoot({ text_content, html_content }: Mail): string | undefined {
  const { reply, quoted } = (text_content?.full ? text_content : html_content) ?? {};
  return quoted && quoted.replaceAll(/\s/g, '') !== reply?.replaceAll(/\s/g, '') ? quoted : undefined;
}

function wordsOf(attachment: Attachment): string | null | undefined {
  const { file_type, coordinates_lat, coordinates_long, fallback_title, transcribed_text } = attachment;
  if (file_type !== 'location' || !(coordinates_lat || coordinates_long))
    return transcribed_text || fallback_title;
  const coordinates = `${coordinates_lat ?? 0}, ${coordinates_long ?? 0}`;
  return fallback_title ? `${fallback_title} (${coordinates})` : coordinates;
}

/**
 * Chatwoot stores a mail's inline images, and lists them only as tags in its body. A sender can forge such
 * a tag, so only its path is taken, and a model is never sent to another host.
 */
function inlineImagesOf(mail: Mail, baseUrl: string): { url: string; contentType: string }[] {
  if (mail.number_of_attachments === 0) return [];
  const body = withoutQuotes(mail.html_content?.full ?? '') + (mail.text_content?.full ?? '');
  const paths = new Set(Array.from(body.matchAll(STORED_IMAGE), ([, path = '']) => path));
  return [...paths]
    .map((path) => new URL(path, baseUrl))
    .filter(({ pathname }) => pathname.startsWith('/rails/active_storage/'))
    .slice(0, MAX_INLINE_IMAGES)
    .map(({ href }) => ({ url: href, contentType: 'image' }));
}

/** A reply also carries the images of the mail that it quotes, and those are not new. */
function withoutQuotes(html: string): string {
  let depth = 0;
  return html
    .split(/(<\/?blockquote\b)/i)
    .filter((piece) => {
      if (/^<\/?blockquote$/i.test(piece)) depth = Math.max(0, depth + (piece[1] === '/' ? -1 : 1));
      return depth === 0;
    })
    .join('');
}
