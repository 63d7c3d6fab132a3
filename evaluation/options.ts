import { InvalidArgumentError, Option } from 'commander';

export const DEFAULT_MAX_COST = 5;
export const DEFAULT_MAX_TOKENS = 2_000_000;
const MAX_TOKENS = 1e12;

export interface Limits {
  maxCost?: number;
  maxTokens?: number;
}

export function maxCostOption(): Option {
  const description = `stop at this cost, in the currency of the models' prices (default: ${DEFAULT_MAX_COST})`;
  return new Option('--max-cost <amount>', description).argParser((value) => {
    if (/^\d*\.?\d+$/.test(value) && Number(value) > 0) return Number(value);
    throw new InvalidArgumentError('It must be a number above 0.');
  });
}

export function maxTokensOption(): Option {
  const description = `stop at this many tokens (default: ${DEFAULT_MAX_TOKENS} if a model has no price)`;
  return new Option('--max-tokens <n>', description).argParser(countUpTo(MAX_TOKENS));
}

export function countUpTo(max: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
  };
}
