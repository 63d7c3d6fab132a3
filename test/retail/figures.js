const CHARACTERS_PER_TOKEN = 4;
const TOKEN_TARGET = 1.1;
const REPEAT_TARGET = 0.9;

const LOOPS = { baton: 'Baton', plain: 'Plain loop', bare: 'Bare loop' };

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const verdict = (isMet) => (isMet ? 'met' : 'MISSED');

/** In the order in which a provider's cache reads a request. */
const textOf = ({ tools, messages }) => [tools, ...messages].map((part) => JSON.stringify(part)).join('\n');

const tokensOf = (requests) => sum(requests.map((each) => textOf(each).length)) / CHARACTERS_PER_TOKEN;

function sharedLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** For each request of a ticket but its first. */
function repeatsIn(requests) {
  const texts = requests.map(textOf);
  return texts.slice(1).map((text, index) => {
    const repeated = sharedLength(texts[index], text);
    return { repeated, length: text.length, keepsAll: repeated === texts[index].length };
  });
}

function figuresOf(tickets) {
  const repeats = tickets.flatMap(repeatsIn);
  const shares = repeats.map(({ repeated, length }) => repeated / length);
  return {
    calls: tickets.flat().length,
    tokens: tokensOf(tickets.flat()),
    most: Math.max(...tickets.map(tokensOf)),
    share: sum(repeats.map(({ repeated }) => repeated)) / sum(repeats.map(({ length }) => length)),
    lowest: Math.min(...shares),
    later: repeats.length,
    onTarget: shares.filter((share) => share >= REPEAT_TARGET).length,
    keepAll: repeats.filter(({ keepsAll }) => keepsAll).length,
  };
}

/** `played` has, for each goal, its batches and the requests of each loop. */
export function describeFigures(played) {
  const all = Object.fromEntries(
    Object.keys(LOOPS).map((loop) => [loop, figuresOf(played.map((goal) => goal[loop]))]),
  );
  const row = (label, cell) =>
    label.padEnd(40) +
    Object.keys(LOOPS)
      .map((loop) => String(cell(all[loop], loop)).padStart(12))
      .join('');
  const { baton, plain, bare } = all;
  const ratio = baton.tokens / plain.tokens;
  const worst = Math.max(...played.map((goal) => tokensOf(goal.baton) / tokensOf(goal.plain)));
  const batches = played.flatMap((goal) => goal.batches);
  return [
    `${played.length} goals passed, with ${batches.flat().length} writes in ${batches.length} batches.`,
    row('', (_, loop) => LOOPS[loop]),
    row('Model calls', ({ calls }) => calls),
    row('Input tokens', ({ tokens }) => Math.round(tokens)),
    row('  on the ticket with the most', ({ most }) => Math.round(most)),
    row('Requests that have a previous one', ({ later }) => later),
    row('  that begin with all of it', ({ keepAll }) => keepAll),
    row(`  that repeat at least ${percent(REPEAT_TARGET)}`, ({ onTarget }) => onTarget),
    row('  repeated share, of all their tokens', ({ share }) => percent(share)),
    row('  lowest share', ({ lowest }) => percent(lowest)),
    `Tokens against the plain loop: ${ratio.toFixed(2)}x, and ${worst.toFixed(2)}x for the worst goal. Target ${TOKEN_TARGET}x: ${verdict(ratio <= TOKEN_TARGET)}.`,
    `Tokens against the bare loop: ${(baton.tokens / bare.tokens).toFixed(2)}x.`,
    `Repeated share, target ${percent(REPEAT_TARGET)}: ${verdict(baton.share >= REPEAT_TARGET)} over all, ${verdict(baton.onTarget === baton.later)} for each request.`,
  ].join('\n');
}
