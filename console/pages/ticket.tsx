import type { VNode } from 'preact';
import { linkTo } from '../links.ts';
import { TicketLayout } from '../ticket/layout.tsx';
import { useStory } from '../ticket/story.ts';

export function TicketPage({ id }: { id: string }): VNode {
  const live = useStory(id);
  return (
    <TicketLayout
      id={id}
      live={live}
      link={
        live.value?.ticket.connector === null && (
          <a href={linkTo('playground', { id })}>Continue in the playground</a>
        )
      }
      placeholder={<p class="card empty">There is no such ticket, or it was erased.</p>}
    />
  );
}
