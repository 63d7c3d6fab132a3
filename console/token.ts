const KEY = 'baton.token';

export interface TokenRequest {
  wasRefused: boolean;
  answer: (token: string) => void;
}

let show: (request: TokenRequest | null) => void = () => {};
let asking: Promise<void> | null = null;

/** Kept for this tab alone. */
export function storedToken(): string | null {
  return sessionStorage.getItem(KEY);
}

export function forgetToken(): void {
  sessionStorage.removeItem(KEY);
  location.reload();
}

export function onTokenRequest(listener: typeof show): void {
  show = listener;
}

/** Resolves once there is another token to try. All refused requests wait for the same answer. */
export async function replaceToken(refused: string | null): Promise<void> {
  if (refused !== storedToken()) return;
  asking ??= new Promise((resolve) => {
    function answer(token: string): void {
      sessionStorage.setItem(KEY, token);
      asking = null;
      show(null);
      resolve();
    }
    show({ wasRefused: refused !== null, answer });
  });
  await asking;
}
