import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Problem } from '../parts.tsx';
import type { TokenRequest } from '../token.ts';

export function SignIn({ wasRefused, answer }: TokenRequest): VNode {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);

  function submit(event: Event): void {
    event.preventDefault();
    answer(field.current?.value.trim() ?? '');
  }

  return (
    <form class="card sign-in" onSubmit={submit}>
      <h1>This gateway needs a token</h1>
      <p class="muted">
        It is the value of <code>BATON_API_TOKEN</code>, and is kept until you close this tab.
      </p>
      <Problem text={wasRefused ? 'The gateway did not accept that token.' : undefined} />
      {/* A header cannot carry other characters. */}
      <input
        ref={field}
        type="password"
        aria-label="Token"
        required
        pattern="[ -~]+"
        title="Printable ASCII"
      />
      <button class="primary">Sign in</button>
    </form>
  );
}
