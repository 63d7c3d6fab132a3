import { setImmediate } from 'node:timers/promises';

/**
 * Floating-point sums differ by this much with their order. Treating that as a tie keeps the chain from
 * looping.
 */
const TIE = 1e-9;

interface Member<Item> {
  item: Item;
  place: number;
  /** To every item, by its place. */
  closeness: Float32Array;
}

interface Group<Item> {
  members: Member<Item>[];
  /** For every item, the sum of the members' closeness to it. */
  sums: Float64Array;
}

/**
 * Joins groups for as long as their members are `least` close on average, so that a group cannot drift from
 * topic to topic as a chain of neighbours would. Largest first, and in each the most typical first.
 * It compares every pair, so the caller limits the items.
 */
export async function groupAlike<Item>(
  items: Item[],
  closenessOf: (a: Item, b: Item) => number,
  least: number,
): Promise<Item[][]> {
  const members = await compared(items, closenessOf);
  const open = new Set<Group<Item>>(
    members.map((member) => ({ members: [member], sums: Float64Array.from(member.closeness) })),
  );
  const done: Group<Item>[] = [];
  // The nearest-neighbour chain algorithm: each group here is the nearest to the one before, and two that are
  // each other's nearest are joined.
  const chain: Group<Item>[] = [];
  for (let [group] = open; group; group = chain.at(-1) ?? [...open][0]) {
    await setImmediate();
    if (chain.length === 0) chain.push(group);
    const previous = chain.at(-2);
    const nearest = nearestTo(group, previous ? [previous, ...open] : [...open], least);
    if (nearest && nearest !== previous) {
      chain.push(nearest);
      continue;
    }
    open.delete(group);
    chain.splice(nearest ? -2 : -1);
    if (nearest) join(nearest, group);
    else done.push(group);
  }
  return done.map(mostTypicalFirst).toSorted((a, b) => b.length - a.length);
}

async function compared<Item>(
  items: Item[],
  closenessOf: (a: Item, b: Item) => number,
): Promise<Member<Item>[]> {
  const members = items.map((item, place) => ({ item, place, closeness: new Float32Array(items.length) }));
  for (const one of members) {
    await setImmediate();
    for (const other of members.slice(0, one.place))
      one.closeness[other.place] = other.closeness[one.place] = closenessOf(one.item, other.item);
  }
  return members;
}

/** The first wins a tie. */
function nearestTo<Item>(group: Group<Item>, others: Group<Item>[], least: number): Group<Item> | undefined {
  let best: { other: Group<Item>; mean: number } | undefined;
  for (const other of others) {
    const sum = other.members.reduce((total, { place }) => total + (group.sums[place] ?? 0), 0);
    const mean = sum / (group.members.length * other.members.length);
    if (other !== group && (best ? mean > best.mean + TIE : mean >= least)) best = { other, mean };
  }
  return best?.other;
}

function join<Item>(into: Group<Item>, { members, sums }: Group<Item>): void {
  into.members.push(...members);
  into.sums = into.sums.map((sum, place) => sum + (sums[place] ?? 0));
}

function mostTypicalFirst<Item>({ members, sums }: Group<Item>): Item[] {
  return members
    .toSorted((a, b) => (sums[b.place] ?? 0) - (sums[a.place] ?? 0) || a.place - b.place)
    .map(({ item }) => item);
}
