const KEY = 'baton.token';

export interface TokenRequest {
  /** The page had a token, and the gateway takes it no more. */
  hasEnded: boolean;
  answer: (token: string) => void;
}

/** Read once, so that nothing that this page has begun can go out under the next person's token. */
let token = sessionStorage.getItem(KEY);
let show: (request: TokenRequest | null) => void = () => {};
let asking: Promise<void> | null = null;

// The Back button can restore a page from before a sign-out.
addEventListener('pageshow', () => {
  if (token !== sessionStorage.getItem(KEY)) location.reload();
});

/** Kept for this tab alone. */
export function storedToken(): string | null {
  return token;
}

/** Loads the page afresh, with nothing of the last person's. */
export function startOver(next: string | null): void {
  token = null;
  sessionStorage.clear();
  if (next) sessionStorage.setItem(KEY, next);
  location.reload();
}

export function onTokenRequest(listener: typeof show): void {
  show = listener;
}

/** Resolves once there is another token to try. All refused requests wait for the same answer. */
export async function replaceToken(refused: string | null): Promise<void> {
  if (refused === token) asking ??= ask();
  await asking;
}

function ask(): Promise<void> {
  const hasEnded = token !== null;
  token = null;
  sessionStorage.removeItem(KEY);
  return new Promise((resolve) => {
    function answer(given: string): void {
      token = given;
      sessionStorage.setItem(KEY, given);
      asking = null;
      show(null);
      resolve();
    }
    show({ hasEnded, answer });
  });
}
