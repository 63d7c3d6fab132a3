/** What model calls have used. Cached tokens are the part of the input that the provider had kept. */
export interface Usage {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** In the currency of the models' prices. Null, for unknown, if any of the calls was to a model without one. */
  cost: number | null;
}

/** What the history keeps of one call. 0.1.0 recorded only `tokens`. */
export interface ModelCall extends Partial<Usage> {
  tokens: number;
  /** Its cost is really 0. Up to 0.2.0, that was also recorded for a model without a price. */
  isFree?: true;
}

export interface Spending {
  tokens: number;
  /** Those of them whose cost is known. */
  pricedTokens: number;
  usage: Usage;
}

/** For a million tokens. */
interface Price {
  input: number;
  cachedInput?: number | undefined;
  output: number;
}

export type TokenCounts = Omit<Usage, 'cost'>;

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, cost: 0 };

export function priced(counts: TokenCounts, price: Price | undefined): Usage {
  if (!price) return { ...counts, cost: null };
  const { inputTokens, cachedTokens, outputTokens } = counts;
  const { input, cachedInput = input, output } = price;
  const cost =
    ((inputTokens - cachedTokens) * input + cachedTokens * cachedInput + outputTokens * output) / 1e6;
  return { ...counts, cost: rounded(cost) };
}

export function costOf({ cost, isFree }: ModelCall): number | null {
  return isFree ? 0 : cost || null;
}

/** A missing count is 0, and one unknown cost makes the sum unknown. */
export function sumOf(usages: (Partial<Usage> | undefined)[]): Usage {
  const total = (part: keyof Usage): number => usages.reduce((sum, each) => sum + (each?.[part] ?? 0), 0);
  return {
    inputTokens: total('inputTokens'),
    cachedTokens: total('cachedTokens'),
    outputTokens: total('outputTokens'),
    cost: usages.some((each) => each?.cost === null) ? null : rounded(total('cost')),
  };
}

/** What a ticket has used. Its stored cost is that of its `pricedTokens` alone. */
export function usageOf({ tokens, pricedTokens, usage }: Spending): Usage {
  return pricedTokens < tokens ? { ...usage, cost: null } : usage;
}

/** Drops floating-point noise, as in 0.30000000000000004. */
function rounded(cost: number): number {
  return Number(cost.toFixed(12));
}
