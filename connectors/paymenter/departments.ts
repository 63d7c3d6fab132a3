import { z } from 'zod';
import { normalize } from '../../domain/model/texts.ts';
import { RemoteError } from '../../plumbing/http.ts';
import { type ApiCall, hasStatus } from '../api.ts';
import { document } from './api.ts';

// Paymenter takes a department only in its exact spelling, and has no way to list them.

/**
 * With `isDryRun` the request has an invalid priority, so it changes nothing, and Paymenter's error says
 * whether the department is wrong too.
 */
export async function moveToDepartment(
  api: ApiCall,
  number: string,
  team: string,
  isDryRun = false,
): Promise<void> {
  const isAccepted = (department: string): Promise<boolean> =>
    api(z.unknown(), 'PATCH', `/tickets/${number}`, {
      department,
      ...(isDryRun && { priority: 'none' }),
    }).then(
      () => true,
      (error: unknown) => {
        if (!(error instanceof RemoteError) || !hasStatus(error, 422)) throw error;
        return isDryRun && !/department/i.test(error.message);
      },
    );
  if (await isAccepted(team)) return;
  for (const spelling of await otherSpellings(api, team)) if (await isAccepted(spelling)) return;
  throw new RemoteError(`"${team}" is not among Paymenter's departments`, { lasting: true });
}

/** The spelling on an existing ticket in that department, and then the usual letter cases. */
async function otherSpellings(api: ApiCall, team: string): Promise<string[]> {
  const name = normalize(team);
  const { items } = await api(
    document,
    'GET',
    `/tickets?filter[department]=${encodeURIComponent(name)}&per_page=100`,
  );
  const inUse = items.find(({ attributes }) => normalize(attributes.department ?? '') === name);
  const spellings = new Set([
    inUse?.attributes.department ?? team,
    name.replace(/^./u, (letter) => letter.toUpperCase()),
    name.replaceAll(/(?<=^|\s)./gu, (letter) => letter.toUpperCase()),
    name.toUpperCase(),
    name,
  ]);
  return [...spellings].filter((spelling) => spelling !== team);
}
