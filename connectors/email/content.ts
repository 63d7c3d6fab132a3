import type { MessageStructureObject as Part } from 'imapflow';
import { MAX_ATTACHMENTS, MAX_NAME_CHARACTERS, type WireMessage } from '../../client/events.ts';
import type { Attachment } from '../../domain/events.ts';
import type { Mail } from './mail.ts';
import type { Mailbox } from './mailbox.ts';

// A mail's text and photos travel inside its event, so together they must stay under a megabyte.

const MAX_TEXT_BYTES = 120_000;
const MAX_TEXT_PARTS = 10;
const MAX_PHOTOS = 5;
const MAX_PHOTO_BYTES = 200_000;
const MAX_ALL_PHOTOS_BYTES = 500_000;
const MAX_DOWNLOAD_BYTES = 25_000_000;
const MAX_PIXELS = 110_000_000;
const SHRUNK_SIDES = [1280, 800, 480];
/** A picture in the text that is smaller than this is taken for a logo. */
const MIN_INLINE_BYTES = 10_000;
const SHOWABLE = /^image\/(png|jpeg|gif|webp)$/;
const CUT = '[The rest of this mail is only in the mailbox.]';
export const UNREADABLE = { text: '[This mail could not be read. It is in the mailbox.]' };

type Content = Pick<WireMessage, 'text' | 'html' | 'attachments'>;

/** Null if the server refuses the download, which may be temporary. A broken connection throws. */
export function contentOf(mailbox: Mailbox, mail: Mail): Promise<Content | null> {
  return readContent(mailbox, mail).catch((error: unknown) =>
    mailbox.isConnected ? null : Promise.reject(error),
  );
}

async function readContent(mailbox: Mailbox, mail: Mail): Promise<Content> {
  const parts = mail.structure ? leavesOf(mail.structure) : [];
  const isText = ({ type, disposition }: Part): boolean =>
    /^text\/(plain|html)$/.test(type) && disposition !== 'attachment';
  const textOf = (type: string): Promise<string | undefined> =>
    joinedText(
      mailbox,
      mail,
      parts.filter((part) => isText(part) && part.type === type),
    );
  const [text, html] = [await textOf('text/plain'), await textOf('text/html')];
  const files = parts.filter((part) => !isText(part));
  const hasWords = Boolean((text ?? html?.replaceAll(/<[^<>]*>/g, ''))?.trim());
  const attachments = await attachmentsOf(mailbox, mail, files, hasWords);
  return { text: text ?? (html ? undefined : ''), html, attachments };
}

function leavesOf(part: Part): Part[] {
  return part.type.startsWith('multipart/') ? (part.childNodes ?? []).flatMap(leavesOf) : [part];
}

async function joinedText(mailbox: Mailbox, mail: Mail, parts: Part[]): Promise<string | undefined> {
  if (parts.length === 0) return undefined;
  const pieces: Buffer[] = [];
  for (const { part = '1', size } of parts.slice(0, MAX_TEXT_PARTS))
    if (size !== 0) pieces.push(await mailbox.download(mail, part, MAX_TEXT_BYTES + 1));
  const whole = Buffer.from(pieces.join('\n'));
  const text = whole.subarray(0, MAX_TEXT_BYTES).toString().replaceAll('\r\n', '\n');
  return whole.length > MAX_TEXT_BYTES || parts.length > MAX_TEXT_PARTS ? `${CUT}\n${text}` : text;
}

async function attachmentsOf(
  mailbox: Mailbox,
  mail: Mail,
  files: Part[],
  hasWords: boolean,
): Promise<Attachment[]> {
  const isLogo = ({ id, disposition, size = 0 }: Part): boolean =>
    hasWords && id !== undefined && disposition !== 'attachment' && size < MIN_INLINE_BYTES;
  const photos = files
    .filter((file) => SHOWABLE.test(file.type) && !isLogo(file) && (file.size ?? 0) <= MAX_DOWNLOAD_BYTES)
    .slice(0, mail.isAutomatic ? 0 : MAX_PHOTOS);
  const maxBytes = Math.min(MAX_PHOTO_BYTES, MAX_ALL_PHOTOS_BYTES / photos.length);
  const attachments: Attachment[] = [];
  for (const file of [...new Set([...photos, ...files])].slice(0, MAX_ATTACHMENTS)) {
    const { type, part = '1', parameters, dispositionParameters } = file;
    const name = (dispositionParameters?.['filename'] ?? parameters?.['name'])?.slice(0, MAX_NAME_CHARACTERS);
    const photo =
      photos.includes(file) &&
      (await fitted(await mailbox.download(mail, part, MAX_DOWNLOAD_BYTES), type, maxBytes));
    const contentType = isLogo(file) ? undefined : type.slice(0, MAX_NAME_CHARACTERS);
    attachments.push({ name, ...(photo || { url: 'mailbox:only', contentType }) });
  }
  return attachments;
}

/** The photo as a data URL, shrunk if need be. Null if it is no valid image, or stays too large. */
async function fitted(photo: Buffer, contentType: string, maxBytes: number): Promise<Attachment | null> {
  if (photo.length <= maxBytes)
    return { url: `data:${contentType};base64,${photo.toString('base64')}`, contentType };
  for (const side of SHRUNK_SIDES) {
    const smaller = await shrunk(photo, side).catch(() => null);
    if (!smaller) break;
    if (smaller.length <= maxBytes) return fitted(smaller, 'image/jpeg', maxBytes);
  }
  return null;
}

async function shrunk(photo: Buffer, side: number): Promise<Buffer> {
  const { default: sharp } = await import('sharp');
  return sharp(photo, { autoOrient: true, limitInputPixels: MAX_PIXELS })
    .resize(side, side, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' })
    .jpeg({ quality: 70 })
    .toBuffer();
}
