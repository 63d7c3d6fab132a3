import { STRANGER, withoutClosing, withoutSignature } from '../../connectors/mail/signature.ts';
import type { AskStep } from '../../domain/config.ts';
import { isAudio, isImage, type Message } from '../../domain/events.ts';
import type { JsonObject } from '../../domain/json.ts';
import { matchesOf } from '../../plumbing/patterns.ts';
import type { Senders } from '../senders.ts';

/** What an `ask` step saves from these messages, or null when they do not hold what it expects. */
export function answerIn(
  messages: Message[],
  expect: AskStep['expect'],
  senderOf: Senders = () => STRANGER,
): JsonObject | null {
  if (!expect) {
    // A photo or a file can be an answer by itself. A voice note without its words cannot.
    const telling = messages.filter(
      ({ text, attachments }) => text.trim() !== '' || !attachments.every(isAudio),
    );
    if (telling.length === 0) return null;
    return answerOf(telling, telling.map((each) => withoutClosing(each.text, senderOf(each))).join('\n'));
  }
  for (const message of messages.toReversed()) {
    const value =
      expect === 'image' ? message.attachments.find(isImage)?.url : valuesIn(message, expect.pattern)[0];
    if (value !== undefined) return answerOf([message], value);
  }
  return null;
}

export function valuesIn({ text }: Message, pattern: string): string[] {
  return matchesOf(pattern, withoutSignature(text)).map(({ value }) => value);
}

export function answerOf(messages: Message[], value: string): JsonObject {
  return {
    text: messages.map(({ text }) => text).join('\n'),
    value,
    attachments: messages
      .flatMap(({ attachments }) => attachments)
      .map(({ url, contentType }) => ({ url, contentType: contentType ?? null })),
  };
}
