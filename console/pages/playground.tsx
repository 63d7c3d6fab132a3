import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { TicketView } from '../../gateway/schemas.ts';
import { randomId } from '../api.ts';
import { linkTo } from '../links.ts';
import { Card } from '../parts.tsx';
import { mayAct } from '../teammate.ts';
import { Composer } from '../ticket/composer.tsx';
import { TicketLayout } from '../ticket/layout.tsx';
import { useLiveTicket } from '../ticket/live-ticket.ts';

export function Playground({ id }: { id: string | null }): VNode | null {
  useEffect(() => {
    if (!id) location.replace(linkTo('playground', { id: `play-${randomId(4)}` }));
  }, [id]);
  return id ? <Play id={id} /> : null;
}

function Play({ id }: { id: string }): VNode {
  const live = useLiveTicket(id);
  const connector = live.value?.ticket.connector;
  const composer = connector ? (
    <p class="empty">This ticket belongs to the helpdesk “{connector}”, so write there.</p>
  ) : !mayAct() ? (
    <p class="empty">A viewer can read tickets, and cannot write to them.</p>
  ) : (
    live.value !== undefined && (
      <>
        <Composer id={id} isNew={live.value === null} />
        {live.value && <p class="tip muted">{tipFor(live.value.ticket)}</p>}
      </>
    )
  );
  return (
    <TicketLayout
      id={id}
      live={live}
      link={live.value && <a href={linkTo('playground')}>New ticket</a>}
      placeholder={<Tour />}
      composer={composer}
    />
  );
}

function tipFor({ state }: TicketView): string {
  if (state === 'paused') return 'Try replying as Teammate: that takes the ticket over.';
  if (state === 'taken_over') return 'Try writing as Customer: no agent will answer.';
  if (state === 'follow_up') return 'Try a follow-up question, or reply as Teammate to stop the agent.';
  return 'Enter sends, and Shift+Enter starts a new line.';
}

function Tour(): VNode {
  return (
    <Card title="Try it">
      <ol class="tour">
        <li>
          <b>Be the customer.</b> Pick a suggestion, or write your own. You will see who won the message, and
          why the others lost.
        </li>
        <li>
          <b>Step in.</b> When an agent has asked a question, reply as <i>Teammate</i>.
        </li>
        <li>
          <b>Be the customer again.</b> The agent stays silent, and the top of the page says why.
        </li>
      </ol>
      <p class="muted">Nothing here reaches a helpdesk. Models, tools and alerts are the real ones.</p>
    </Card>
  );
}
