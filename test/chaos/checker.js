// It shares no code with Baton, and sees only the events that got a 202, the requests that reached the
// helpdesk and the shop, and each ticket's view at the end.

const namedIn = ({ text }) => text.match(/#\d+/g) ?? [];

/** For each way of breaking the promise, the cases found. */
export function check({ sent, actions, writes, views }) {
  const replies = actions.filter(({ type }) => type === 'reply');
  const takeovers = sent.filter(({ from }) => from === 'teammate');
  const sentAt = new Map(sent.map((message) => [message.id, message.sentAt]));

  function isDealtWith({ ticketId, id, from }) {
    const { messages, needsHuman } = views.get(ticketId);
    if (!messages.some((message) => message.id === id)) return false;
    const taken = actions.filter((action) => action.ticketId === ticketId && action.isTaken);
    const isAnswered = taken.some((action) => action.type === 'reply' && namedIn(action).includes(id));
    const teammateFollowed = takeovers.some(
      (each) => each.ticketId === ticketId && each.sentAt >= sentAt.get(id),
    );
    const teamWasTold =
      needsHuman && taken.some(({ type, ticket }) => type === 'handoff' || ticket?.needsHuman);
    return from === 'teammate' || isAnswered || teammateFollowed || teamWasTold;
  }

  function isDoneTwice({ id }) {
    const hasTwoIds = (requests) => new Set(requests.map((request) => request.id)).size > 1;
    return (
      hasTwoIds(replies.filter((reply) => namedIn(reply).includes(id))) ||
      hasTwoIds(writes.filter(({ message }) => message === id))
    );
  }

  /** What the customer writes after a teammate may be answered. What they wrote before may not. */
  const talksOver = (reply) =>
    takeovers.some(
      (takeover) =>
        takeover.ticketId === reply.ticketId &&
        reply.begunAt > takeover.recordedAt &&
        namedIn(reply).some((id) => sentAt.get(id) < takeover.sentAt),
    );

  return {
    lost: sent.filter((message) => !isDealtWith(message)),
    twice: sent.filter(isDoneTwice),
    overHuman: replies.filter(talksOver),
    stuck: [...views.values()]
      .filter(({ settled }) => settled === false)
      .map(({ id, state }) => ({ id, state })),
  };
}
