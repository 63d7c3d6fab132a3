import type { VNode } from 'preact';
import { type NewEvent, send } from '../api.ts';
import { useAction } from '../hooks.ts';
import { teammateName } from '../teammate.ts';

type Command = Exclude<NewEvent, { type: 'message' }>;

interface Commands {
  button: (label: string, command: Command, options?: { isPrimary?: boolean; confirm?: string }) => VNode;
  /** Why the gateway refused the last one. */
  error: string | undefined;
}

/** Buttons that send a teammate's commands to one ticket. */
export function useCommands(ticketId: string): Commands {
  const { run, error } = useAction();
  return {
    error,
    button: (label, command, { isPrimary, confirm } = {}) => (
      <button
        // A focused button must not come to stand for a newer pause or proposal than the one that was read.
        key={command.type === 'ticket.updated' ? command.type : JSON.stringify(command)}
        class={isPrimary ? 'primary' : undefined}
        onClick={() => {
          if (!confirm || window.confirm(confirm))
            run(() => send(ticketId, { ...command, by: teammateName() }));
        }}
      >
        {label}
      </button>
    ),
  };
}
