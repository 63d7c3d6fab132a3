import type { VNode } from 'preact';
import type { DatedEntry } from '../../store/listings.ts';
import { Card, Time } from '../parts.tsx';
import { STATE_LABELS } from '../words.ts';
import type { TicketData } from './live-ticket.ts';

const MAX_LEGS = 30;
const [TEAM, NOBODY] = ['The team', 'Nobody'];

interface Leg {
  holder: string;
  label: string;
  tone: string;
  at: string;
}

/**
 * Shows who held the ticket, as in a relay: one leg for each change. It is not to scale, since a leg may last
 * milliseconds or weeks.
 */
export function OwnerTimeline({ history }: TicketData): VNode | null {
  const legs = legsOf(history).slice(-MAX_LEGS);
  if (legs.length === 0) return null;
  return (
    <Card title="Who held the baton">
      <ol class="relay">
        {legs.map(({ holder, label, tone, at }, index) => (
          <li key={index} class={tone}>
            <strong>{holder}</strong>
            <span class="leg">{label}</span>
            <Time at={at} />
          </li>
        ))}
      </ol>
    </Card>
  );
}

function legsOf(history: DatedEntry[]): Leg[] {
  const legs: Leg[] = [];
  for (const entry of history) {
    const [leg, last] = [legOf(entry), legs.at(-1)];
    if (!leg || (leg.holder === last?.holder && leg.label === last.label)) continue;
    // A takeover and its replies are one leg. A ticket that is idle after the team got it stays the team's.
    if (leg.tone === 'team' && last?.tone === 'taken_over') continue;
    if (leg.tone === 'taken_over' && last?.tone === 'team') legs.pop();
    if (leg.holder === NOBODY && last?.holder === TEAM && last.tone !== 'taken_over') continue;
    legs.push({ ...leg, at: entry.at });
  }
  return legs;
}

function legOf(entry: DatedEntry): Omit<Leg, 'at'> | null {
  if (entry.type === 'message' && entry.from === 'teammate' && !entry.private)
    return { holder: TEAM, label: 'Replied', tone: 'team' };
  if (entry.type === 'routed' && entry.stage === 'none')
    return { holder: TEAM, label: 'Left to them', tone: 'team' };
  if (entry.type === 'started' && entry.role === 'execution')
    return { holder: entry.actor.id, label: 'Executing', tone: 'working' };
  if (entry.type !== 'state') return null;
  const { state, owner } = entry;
  const holder =
    state === 'taken_over' || state === 'handed_off' ? TEAM : state === 'idle' ? NOBODY : owner?.id;
  return holder ? { holder, label: STATE_LABELS[state], tone: state } : null;
}
