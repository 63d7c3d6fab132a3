import type { VNode } from 'preact';
import { request, ticketPath } from '../api.ts';
import { useAction } from '../hooks.ts';
import { Problem } from '../parts.tsx';

/** Fetches the file itself, since a plain link would not carry the token. */
export function SaveScenario({ id }: { id: string }): VNode {
  const { run, error } = useAction();

  async function save(): Promise<void> {
    const { yaml } = await request<{ yaml: string }>(`${ticketPath(id)}/scenario`);
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([yaml], { type: 'application/yaml' }));
    link.download = `ticket-${id}.yaml`;
    link.click();
    URL.revokeObjectURL(link.href);
  }

  return (
    <>
      <button
        type="button"
        title="A file for baton test, with personal details masked"
        onClick={() => run(save)}
      >
        Download as a scenario
      </button>
      <Problem text={error} />
    </>
  );
}
