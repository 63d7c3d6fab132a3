import type { Hints } from '../gateway/routes/console.ts';
import type { TicketView } from '../gateway/schemas.ts';
import { request } from './api.ts';
import { useLive } from './hooks.ts';

const REFRESH_EVERY_MS = 30_000;

export function useHints(): Hints {
  const { value } = useLive('hints', REFRESH_EVERY_MS, () => request<Hints>('hints'));
  return value ?? { agents: [], messages: [], isPlaygroundLive: false };
}

/** In production the playground writes only to dry tickets, since any other may be a real customer's. */
export function isPlayable({ dry, connector }: TicketView, { isPlaygroundLive }: Hints): boolean {
  return dry || (isPlaygroundLive && connector === null);
}
