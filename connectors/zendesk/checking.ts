import { z } from 'zod';
import type { Target } from '../../domain/model/config.ts';
import { normalize } from '../../domain/model/texts.ts';
import { RemoteError } from '../../plumbing/http.ts';
import { type ApiCall, hasStatus, problemWith } from '../api.ts';
import { groupsOf, ownUser, type User, user } from './api.ts';
import { assignmentOf } from './outbound.ts';

export async function check(api: ApiCall, url: string, targets: Target[]): Promise<string[]> {
  const refused = await problemWith('clientId and clientSecret', signIn(api));
  if (refused) return [refused];
  // No ticket has the number 0, so a 404 shows that the scope was granted.
  const problems = [
    await problemWith('the scope "write"', api(z.unknown(), 'PUT', '/tickets/0', { ticket: {} }), 400, 404),
  ];
  for (const target of targets) {
    if ('team' in target) problems.push(await problemWith('handoff', findGroup(api, url, target.team)));
    if ('person' in target) problems.push(await problemWith('handoff', findAgent(api, target.person)));
  }
  return problems.filter((problem) => problem !== null);
}

async function signIn(api: ApiCall): Promise<void> {
  if ((await ownUser(api)).role === 'end-user')
    throw new RemoteError('Zendesk takes them for an end user', { lasting: true });
}

/** Where the client may not list groups, an id has to be taken on trust. */
async function findGroup(api: ApiCall, url: string, team: string): Promise<void> {
  const groups = await groupsOf(api, url);
  const { group_id } = assignmentOf(groups, { team });
  if (groups.length > 0 && !groups.some(({ id }) => id === group_id))
    throw new RemoteError(`"${team}" is not among Zendesk's groups`, { lasting: true });
}

async function findAgent(api: ApiCall, person: string): Promise<void> {
  const { assignee_id } = assignmentOf([], { person });
  const found = assignee_id ? await userWithId(api, assignee_id) : await userWithAddress(api, person);
  if (!found || found.role === 'end-user')
    throw new RemoteError(`"${person}" is not among Zendesk's agents`, { lasting: true });
}

function userWithId(api: ApiCall, id: number): Promise<User | undefined> {
  return api(z.object({ user }), 'GET', `/users/${id}`).then(
    (answer) => answer.user,
    (error: unknown) => {
      if (hasStatus(error, 404)) return undefined;
      throw error;
    },
  );
}

async function userWithAddress(api: ApiCall, address: string): Promise<User | undefined> {
  const path = `/users/search?query=${encodeURIComponent(address)}`;
  const { users } = await api(z.object({ users: z.array(user) }), 'GET', path);
  return users.find(({ email }) => normalize(email ?? '') === normalize(address));
}
