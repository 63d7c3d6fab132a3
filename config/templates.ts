import { Liquid, type LiquidOptions, UndefinedVariableError } from 'liquidjs';
import { z } from 'zod';
import { messageOf } from '../domain/errors.ts';
import type { Json } from '../domain/json.ts';
import { mapStrings } from './placeholders.ts';

const OPTIONS: LiquidOptions = {
  // An empty set of templates, so that `include` and `render` cannot read files.
  templates: {},
  strictFilters: true,
  ownPropertyOnly: true,
  renderLimit: 1000,
  memoryLimit: 50_000_000,
};

const liquid = new Liquid(OPTIONS);
const headerLiquid = new Liquid({
  ...OPTIONS,
  outputEscape: (value) => asText(value).replaceAll(/[^\x20-\x7e]+/gu, encodeURIComponent),
});

/** Throws where a text prints what is not there. Testing for it, or giving a `default`, is allowed. */
const strictLiquid = new Liquid({ ...OPTIONS, strictVariables: true, lenientIf: true });

const WHOLE_OUTPUT = /^\{\{-?((?:(?!\}\}).)*?)-?\}\}$/s;
const VARIABLE = String.raw`[a-z_](?:[\w.-]|\[[^\]]*\])*`;
const COMPARED = new RegExp(String.raw`${VARIABLE}(?=\s*[<>])|(?<=[<>]=?\s*)${VARIABLE}`, 'gi');

export function renderText(template: string, scope: object): string {
  return String(liquid.parseAndRenderSync(template, scope));
}

export function renderHeader(template: string, scope: object): string {
  return String(headerLiquid.parseAndRenderSync(template, scope));
}

/** Renders every text in a value. One that is a single `{{ … }}` keeps the type of what it names. */
export function renderValue(value: Json, scope: object): Json {
  return mapStrings(value, (text) => {
    const expression = WHOLE_OUTPUT.exec(text.trim())?.[1];
    return expression === undefined ? renderText(text, scope) : evaluate(expression, scope);
  });
}

export function evaluate(expression: string, scope: object): Json {
  return z.json().parse(JSON.parse(JSON.stringify(liquid.evalValueSync(expression, scope)) ?? 'null'));
}

export function holds(condition: string, scope: object): boolean {
  return renderText(asTemplate(condition), scope) === 'true';
}

/**
 * Whether every value in a condition is present, and a number where it is compared as one. Liquid calls `nil
 * > 100` and `"1,200" > 100` false, which a guard must not take for "small enough".
 */
export function isDecidable(condition: string, scope: object): boolean {
  const valuesOf = (names: string[]): Json[] => names.map((name) => evaluate(name, scope));
  return (
    !valuesOf(liquid.fullVariablesSync(asTemplate(condition))).includes(null) &&
    valuesOf(condition.match(COMPARED) ?? []).every(
      (value) => value === null || !Number.isNaN(Number(asText(value).trim() || NaN)),
    )
  );
}

/** The first value that a text prints and the scope lacks or has empty, optional arguments aside. */
export function missingValueIn(template: string, scope: object, optionalArguments: string[]): string | null {
  const present = JSON.parse(JSON.stringify(scope), (_, value: Json) =>
    value === null || (typeof value === 'string' && value.trim() === '') ? undefined : value,
  );
  // Strict Liquid throws on undefined but accepts null, so an optional argument is set to null.
  for (const name of optionalArguments) (present.args ??= {})[name] ??= null;
  try {
    strictLiquid.parseAndRenderSync(template, present);
    return null;
  } catch (error) {
    if (error instanceof UndefinedVariableError)
      return /variable: ([^,]+)/.exec(error.message)?.[1] ?? 'a name';
    throw error;
  }
}

/** The paths that a text takes from its scope, such as `['args', 'number']`. */
export function pathsIn(template: string): unknown[][] {
  return liquid.globalVariableSegmentsSync(template);
}

/** The names that a text takes from its scope. */
export function namesIn(template: string): string[] {
  return liquid.globalVariablesSync(template);
}

export function templateProblem(template: string): string | null {
  try {
    liquid.parse(template);
    return null;
  } catch (error) {
    return `is not valid Liquid: ${messageOf(error)}`;
  }
}

export function conditionProblem(condition: string): string | null {
  if (condition.includes('{{')) return 'is a condition, and is written without {{ }}';
  const bare = condition.replaceAll(/"[^"]*"|'[^']*'/g, '""');
  if (/&&|\|\||===|(?<![=!<>])=(?!=)/.test(bare)) return 'is Liquid, which has "and", "or" and "=="';
  return templateProblem(asTemplate(condition));
}

export function asText(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function asTemplate(condition: string): string {
  return `{% if ${condition} %}true{% endif %}`;
}
