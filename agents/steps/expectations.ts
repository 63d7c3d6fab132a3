import { STRANGER, withoutClosing, withoutSignature } from '../../connectors/mail/signature.ts';
import type { AskStep } from '../../domain/model/config.ts';
import { isAudio, isImage, type Message } from '../../domain/model/events.ts';
import type { JsonObject } from '../../domain/model/json.ts';
import { matchesOf } from '../../plumbing/patterns.ts';
import type { Senders } from '../senders.ts';
import { hasDigits, numberIn } from './numbers.ts';

/** What an `ask` step saves from these messages, or null when they do not hold what it expects. */
export function answerIn(
  messages: Message[],
  expect: AskStep['expect'],
  senderOf: Senders = () => STRANGER,
  language: string | null = null,
): JsonObject | null {
  if (!expect) {
    // A photo or a file can be an answer by itself. A voice note without its words cannot.
    const telling = messages.filter(
      ({ text, attachments }) => text.trim() !== '' || !attachments.every(isAudio),
    );
    if (telling.length === 0) return null;
    return answerOf(telling, telling.map((each) => withoutClosing(each.text, senderOf(each))).join('\n'));
  }
  if (expect === 'number') {
    // A later number replaces an earlier one, even if it cannot be read.
    const message = messages.findLast((each) => speaksTo(each, expect));
    const value = message ? numberIn(withoutSignature(message.text), language) : null;
    return message && value !== null ? answerOf([message], value) : null;
  }
  for (const message of messages.toReversed()) {
    const value =
      expect === 'image' ? message.attachments.find(isImage)?.url : valuesIn(message, expect.pattern)[0];
    if (value !== undefined) return answerOf([message], value);
  }
  return null;
}

/** Whether the message holds the kind of thing that is expected. */
export function speaksTo(message: Message, expect: AskStep['expect']): boolean {
  return expect === 'number'
    ? hasDigits(withoutSignature(message.text))
    : answerIn([message], expect) !== null;
}

/** Whether an answer can be told in a message that came before the question. Any number could be an order's. */
export function isRecognisable(expect: AskStep['expect']): boolean {
  return expect !== undefined && expect !== 'number';
}

export function valuesIn({ text }: Message, pattern: string): string[] {
  return matchesOf(pattern, withoutSignature(text)).map(({ value }) => value);
}

export function answerOf(messages: Message[], value: string | number): JsonObject {
  return {
    text: messages.map(({ text }) => text).join('\n'),
    value,
    attachments: messages
      .flatMap(({ attachments }) => attachments)
      .map(({ url, contentType }) => ({ url, contentType: contentType ?? null })),
  };
}
