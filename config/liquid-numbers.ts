import {
  type Context,
  defaultOperators,
  type FilterImplOptions,
  filters,
  type Operators,
  toValue,
  toValueSync,
} from 'liquidjs';
import { isLongNumber } from '../domain/model/json.ts';
import { writeJson } from '../plumbing/json.ts';

// Liquid takes whatever is no number for 0, calls `"1,200" > 100` false, and rounds long numbers. These filters
// and operators take the place of its own. Their errors quote no value, since they may end up in an alert.

type Numeric = number | bigint;
type Filter = Extract<FilterImplOptions, (...args: never[]) => unknown>;

const DECIMAL = /^[+-]?(?:\d+|\d*\.\d+)$/;
/** "3.400" is 3.4 in England, and 3400 in Germany. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}\.\d{3}$/;
/** One number, however it is written, and perhaps its currency. A date or a time is not one. */
const AMOUNT = /^\D*\d[\d.,'’\s]*\D*$/;

const EXACT: Record<string, (a: bigint, b: bigint) => bigint> = {
  plus: (a, b) => a + b,
  minus: (a, b) => a - b,
  times: (a, b) => a * b,
};
const INEXACT = ['abs', 'at_least', 'at_most', 'ceil', 'divided_by', 'floor', 'modulo', 'round'];

const ORDERS: Record<string, (a: Numeric, b: Numeric) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

export const NUMBER_FILTERS: Record<string, Filter> = {
  ...Object.fromEntries([...Object.keys(EXACT), ...INEXACT].map((name) => [name, arithmetic(name)])),
  sum(items: unknown, property?: string) {
    requirePresent(items, 'sum');
    return [property === undefined ? items : toValueSync(own('map').call(this, items, property))]
      .flat()
      .reduce((total: unknown, item) => arithmetic('plus', 'sum').call(this, total, item), 0);
  },
  json(value: unknown, indent?: number) {
    const text = writeJson(value, indent);
    this.context.memoryLimit.use(text.length);
    return text;
  },
};

/** A missing value is neither more nor less than anything. Texts such as dates compare by their characters. */
export const OPERATORS = operatorsWith((a, b) => {
  if (isMissing(a) || isMissing(b)) return 'false';
  const isText = (value: unknown): boolean =>
    typeof value === 'string' && (numberIn(value) !== null || !AMOUNT.test(value));
  return a instanceof Date || b instanceof Date || (isText(a) && isText(b)) ? 'liquid' : 'error';
});

/** For a guard, which may only go by numbers that can be read in one way. */
export const GUARD_OPERATORS: Operators = {
  ...operatorsWith(() => 'error'),
  '==': guardedEquality('=='),
  '!=': guardedEquality('!='),
};

/** Joins values by `saysSomething`, where Liquid calls an empty list true. */
export const FAILURE_OPERATORS: Operators = {
  ...OPERATORS,
  and: (a: unknown, b: unknown) => saysSomething(a) && saysSomething(b),
  or: (a: unknown, b: unknown) => saysSomething(a) || saysSomething(b),
  not: (a: unknown) => !saysSomething(a),
};

export function saysSomething(given: unknown): boolean {
  const value: unknown = toValue(given);
  if (typeof value === 'object' && value !== null) return Object.keys(value).length > 0;
  return Boolean(typeof value === 'string' ? value.trim() : value);
}

/** Liquid's parser would round a long number that a template spells out, so it is given one in quotes. */
export function withQuotedNumbers(expression: string): string {
  return expression.replaceAll(/"[^"]*"|'[^']*'|(?<![\w.-])-?\d+(?![\w.])/g, (token) =>
    isLongNumber(token) ? `"${token}"` : token,
  );
}

function numberIn(value: unknown): Numeric | null {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  const text = typeof value === 'string' ? value.trim() : '';
  if (!DECIMAL.test(text) || AMBIGUOUS.test(text)) return null;
  return text.includes('.') || Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
}

function arithmetic(name: string, shown = name): Filter {
  return function (...given: unknown[]) {
    // The third value of `divided_by` is a flag.
    const numbers = given.slice(0, 2).map((each) => {
      const number = numberIn(requirePresent(each, shown));
      if (number === null) throw new Error(`"${shown}" was given a value that is not plainly a number`);
      return number;
    });
    const exact = EXACT[name];
    const [a = 0, b = 0] = numbers;
    if (exact && numbers.every((each) => typeof each === 'bigint' || Number.isSafeInteger(each))) {
      const result = exact(BigInt(a), BigInt(b));
      return isLongNumber(String(result)) ? result : Number(result);
    }
    if (numbers.some((each) => typeof each === 'bigint'))
      throw new Error(`"${shown}" was given a number with too many digits`);
    const result: unknown = own(name).call(this, a, ...numbers.slice(1), ...given.slice(2));
    if (!Number.isFinite(result)) throw new Error(`"${shown}" has no result for these numbers`);
    return result;
  };
}

function requirePresent(value: unknown, filter: string): unknown {
  if (isMissing(value)) throw new Error(`"${filter}" was given a value that is missing`);
  return value;
}

function isMissing(value: unknown): boolean {
  return (toValue(value) ?? null) === null;
}

/** `otherwise` says what becomes of an order between two values that are not both numbers. */
function operatorsWith(otherwise: (a: unknown, b: unknown) => 'false' | 'liquid' | 'error'): Operators {
  const orders = Object.entries(ORDERS).map(([sign, compare]) => [
    sign,
    (a: unknown, b: unknown, context: Context): boolean => {
      const [left, right] = [numberIn(a), numberIn(b)];
      if (left !== null && right !== null) return compare(left, right);
      const way = otherwise(a, b);
      if (way === 'error') throw notComparable(sign);
      return way === 'liquid' && byLiquid(sign)(a, b, context);
    },
  ]);
  return { ...defaultOperators, ...Object.fromEntries(orders), '==': byLiquid('=='), '!=': byLiquid('!=') };
}

function guardedEquality(sign: string): ReturnType<typeof byLiquid> {
  return (a, b, context) => {
    if (typeof a !== 'number' && typeof b !== 'number') return byLiquid(sign)(a, b, context);
    const [left, right] = [a, b].map((each) => (typeof each === 'string' ? numberIn(each) : each));
    if (left === null || right === null) throw notComparable(sign);
    return byLiquid(sign)(left, right, context);
  };
}

function notComparable(sign: string): Error {
  return new Error(`"${sign}" was given a value that is not plainly a number`);
}

function byLiquid(sign: string): (a: unknown, b: unknown, context: Context) => boolean {
  const kept = (value: unknown): unknown => (typeof value === 'bigint' ? String(value) : value);
  const operator = defaultOperators[sign];
  return (a, b, context) =>
    operator !== undefined &&
    toValueSync(Reflect.apply(operator, null, [kept(a), kept(b), context])) === true;
}

function own(name: string): Filter {
  const filter = filters[name];
  if (typeof filter !== 'function') throw new Error(`Liquid has no filter ${name}`);
  return filter;
}
