import { inSeconds, renderMarkdown, visibleText } from './helpdesk.js';

const USER_IDS = { customer: 17, teammate: 8, own: 2 };
const DEPARTMENTS = ['Support', 'Sales', 'Returns', 'VPS hosting'];
const A = '/api/v1/admin';

const timeOf = (at) => inSeconds(at).replace('Z', '000Z');

const user = (id) => ({
  type: 'users',
  id: String(id),
  attributes: {
    first_name: 'Ada',
    email: `${id}@example.com`,
    email_verified_at: '2026-01-05T10:00:00.000000Z',
  },
});

const ticketResource = ({ id, status, team, openedAt = 0 }) => ({
  type: 'tickets',
  id: String(id),
  attributes: {
    subject: 'Server down',
    status,
    department: team,
    user_id: 17,
    assigned_to: null,
    created_at: timeOf(openedAt),
  },
});

const messageResource = ({ id, text, at }) => ({
  type: 'ticketMessages',
  id: String(id),
  attributes: { message: text, created_at: timeOf(at) },
});

const relationsOf = (message) => ({
  ticket: ticketResource(message.ticket),
  user: user(USER_IDS[message.kind]),
  attachments: message.image
    ? [
        {
          type: 'ticketMessageAttachments',
          id: String(message.id),
          attributes: { uuid: 'u', mime_type: 'image/png' },
        },
      ]
    : [],
});

/** A JSON:API document, which has only the relations that `include` names. */
function linked(pairs, query) {
  const names = query.get('include')?.split(',') ?? [];
  const reference = (to) => (Array.isArray(to) ? to.map(reference) : { type: to.type, id: to.id });
  return {
    data: pairs.map(([resource, relations]) => ({
      ...resource,
      ...(names.length > 0 && {
        relationships: Object.fromEntries(names.map((name) => [name, { data: reference(relations[name]) }])),
      }),
    })),
    included: pairs.flatMap(([, relations]) => names.flatMap((name) => relations[name])),
  };
}

const single = ({ data: [data], included }) => ({ body: { data, included } });

export const paymenter = {
  settings: { type: 'paymenter', apiKey: '${HELPDESK_KEY}', botUserId: 2, poll: '1s' },
  credential: 'apiKey',
  newTicket: { status: 'open', team: 'Support', channel: 'web' },
  features: ['photos'],
  maxPostLength: 5000,
  shown: (text) => visibleText(renderMarkdown(text)),
  isVisible: ({ status }) => status === 'open',
  isResolved: ({ status }) => status === 'closed',
  resolve: (ticket) => (ticket.status = 'closed'),
  stored({ kind, ticket, at }) {
    ticket.status = kind === 'customer' ? 'open' : 'replied';
    ticket.openedAt ??= at;
  },
  authorize({ headers, method }, desk) {
    if (headers.authorization !== 'Bearer helpdesk-key-5c1d')
      return { status: 401, body: { message: `Unknown ${headers.authorization}` } };
    if (desk.deniedMethod === method) return { status: 403 };
  },
  routes: (desk) => ({
    [`GET ${A}/tickets`]: ({ query }) => {
      const part = query.get('filter[department]')?.toLowerCase() ?? '';
      const found = [...desk.tickets.values()].filter(({ team }) => team.toLowerCase().includes(part));
      return { body: { data: found.slice(0, Number(query.get('per_page'))).map(ticketResource) } };
    },
    [`GET ${A}/users/(?<id>2|8|17)`]: ({ id }) => ({ body: { data: user(id) } }),
    [String.raw`GET ${A}/tickets/(?<ticket>\d+)`]: ({ ticket, query }) =>
      single(linked([[ticketResource(ticket), { messages: desk.of(ticket).map(messageResource) }]], query)),
    [String.raw`PATCH ${A}/tickets/(?<ticket>\d+)`]({
      ticket,
      body: { status = ticket.status, department = ticket.team, priority = 'low' },
    }) {
      const errors = {
        ...(!DEPARTMENTS.includes(department) && { department: ['The selected department is invalid.'] }),
        ...(!['low', 'medium', 'high'].includes(priority) && {
          priority: ['The selected priority is invalid.'],
        }),
      };
      if (Object.keys(errors).length > 0) return { status: 422, body: { errors } };
      return { body: { data: ticketResource(Object.assign(ticket, { status, team: department })) } };
    },
    [`GET ${A}/ticket-messages`]({ query }) {
      if (
        query
          .get('include')
          ?.split(',')
          .includes(desk.unknownInclude ?? '')
      )
        return { status: 400 };
      const wanted = query.get('filter[id]')?.split(',') ?? [''];
      const all = desk.messages.filter(
        ({ id, isUnseen }) => !isUnseen && wanted.some((part) => String(id).includes(part)),
      );
      if (query.get('sort') === '-id') all.reverse();
      const [size, page] = [Number(query.get('per_page') ?? 15), Number(query.get('page') ?? 1)];
      const pairs = all
        .slice((page - 1) * size, page * size)
        .map((each) => [messageResource(each), relationsOf(each)]);
      return {
        body: {
          ...linked(pairs, query),
          links: page * size < all.length ? { next: `?page=${page + 1}` } : {},
        },
      };
    },
    [String.raw`GET ${A}/ticket-messages/(?<id>\d+)`]: ({ id, query }) =>
      single(linked([[messageResource(desk.messages[id - 1]), relationsOf(desk.messages[id - 1])]], query)),
    [`POST ${A}/ticket-messages`]({ body }) {
      if (!body.message || body.message.length > 5000 || body.user_id !== 2) return { status: 422 };
      const answer = (message) => ({ status: 201, body: { data: messageResource(message) } });
      return desk.post(desk.tickets.get(body.ticket_id), body.message.trim(), {}, answer);
    },
  }),
};
