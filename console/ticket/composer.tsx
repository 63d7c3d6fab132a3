import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Attachment } from '../../domain/events.ts';
import { send } from '../api.ts';
import { useHints } from '../hints.ts';
import { useAction } from '../hooks.ts';
import { Choice, Problem } from '../parts.tsx';
import { teammateName } from '../teammate.ts';
import { shorten } from '../words.ts';

/** The photo travels inside its event, so it has to be small. */
const MAX_PHOTO_PIXELS = 640;
const PHOTO_QUALITY = 0.7;
const MAX_SUBJECT_CHARACTERS = 60;

const VOICES = [
  { label: 'Customer', from: 'customer', private: false, hint: 'Write as the customer' },
  { label: 'Teammate', from: 'teammate', private: false, hint: 'Reply as a teammate, which stops the agent' },
  { label: 'Private note', from: 'teammate', private: true, hint: 'Leave a note, which stops nothing' },
] as const;

const CHANNELS: [string, string][] = [
  ['chat', 'chat'],
  ['email', 'email'],
  ['web', 'web'],
];

export function Composer({ id, isNew }: { id: string; isNew: boolean }): VNode {
  const [voice, setVoice] = useState<(typeof VOICES)[number]>(VOICES[0]);
  const [channel, setChannel] = useState('chat');
  const [text, setText] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const { run, error } = useAction();
  const { messages } = useHints();

  function post(words: string, attachments: Attachment[] = []): Promise<void> {
    const author = voice.from === 'teammate' ? teammateName() : undefined;
    // Without a connector, nothing that is said here reaches a helpdesk.
    const ticket = isNew
      ? { connector: null, channel, subject: shorten(words, MAX_SUBJECT_CHARACTERS) || null }
      : undefined;
    return send(id, {
      type: 'message',
      from: voice.from,
      private: voice.private,
      author,
      text: words,
      attachments,
      ticket,
    });
  }

  function submit(photo?: File): void {
    const typed = box.current?.value ?? '';
    if (!typed.trim() && !photo) return;
    run(async () => {
      await post(typed.trim(), photo && [await shrink(photo)]);
      // What was typed meanwhile stays.
      setText((now) => (now.startsWith(typed) ? now.slice(typed.length) : now));
    });
  }

  function suggest(message: string): void {
    box.current?.focus();
    run(() => post(message));
  }

  return (
    <div class="composer">
      {isNew && (
        <div class="suggestions">
          {messages.map((message) => (
            <button key={message} onClick={() => suggest(message)}>
              {message}
            </button>
          ))}
        </div>
      )}
      {isNew && <Choice label="Channel" value={channel} options={CHANNELS} onChoose={setChannel} />}
      <Problem text={error} />
      <textarea
        ref={box}
        rows={2}
        aria-label="Message"
        placeholder={voice.hint}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
          event.preventDefault();
          submit();
        }}
      />
      <div class="row">
        <div class="voices" role="radiogroup" aria-label="Write as">
          {VOICES.map((each) => (
            <label key={each.label}>
              <input type="radio" name="voice" checked={each === voice} onChange={() => setVoice(each)} />
              {each.label}
            </label>
          ))}
        </div>
        <button onClick={() => picker.current?.click()}>Photo…</button>
        <button class="primary" onClick={() => submit()}>
          Send
        </button>
      </div>
      <input
        ref={picker}
        type="file"
        accept="image/*"
        hidden
        onChange={({ currentTarget }) => {
          const photo = currentTarget.files?.[0];
          if (photo) submit(photo);
          currentTarget.value = '';
        }}
      />
    </div>
  );
}

async function shrink(file: File): Promise<Attachment> {
  const image = await createImageBitmap(file).catch(() =>
    Promise.reject(new Error(`${file.name} is not an image that this browser can read.`)),
  );
  const scale = Math.min(1, MAX_PHOTO_PIXELS / Math.max(image.width, image.height));
  const [width, height] = [Math.ceil(image.width * scale), Math.ceil(image.height * scale)];
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.drawImage(image, 0, 0, width, height);
  return { url: canvas.toDataURL('image/jpeg', PHOTO_QUALITY), contentType: 'image/jpeg', name: file.name };
}
