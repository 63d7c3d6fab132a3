/** What model calls have used. Cached tokens are the part of the input that the provider had kept. */
export interface Usage {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** In the currency of the models' prices. A model without a price adds nothing. */
  cost: number;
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
  const { inputTokens, cachedTokens, outputTokens } = counts;
  const { input = 0, cachedInput = input, output = 0 } = price ?? {};
  const cost =
    ((inputTokens - cachedTokens) * input + cachedTokens * cachedInput + outputTokens * output) / 1e6;
  return { ...counts, cost: rounded(cost) };
}

/** A missing part counts as 0, since 0.1.0 recorded only the total of tokens. */
export function sumOf(usages: (Partial<Usage> | undefined)[]): Usage {
  const total = (part: keyof Usage): number => usages.reduce((sum, each) => sum + (each?.[part] ?? 0), 0);
  return {
    inputTokens: total('inputTokens'),
    cachedTokens: total('cachedTokens'),
    outputTokens: total('outputTokens'),
    cost: rounded(total('cost')),
  };
}

export function showCost(cost: number): string {
  return cost >= 1 ? cost.toFixed(2) : String(Number(cost.toPrecision(3)));
}

/** Drops floating-point noise, as in 0.30000000000000004. */
function rounded(cost: number): number {
  return Number(cost.toFixed(12));
}
