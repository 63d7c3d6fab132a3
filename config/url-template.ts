import { asText, evaluate, templateProblem } from './templates.ts';

const OUTPUT = /\{\{(.*?)\}\}/gs;

export function urlTemplateProblem(template: string): string | null {
  if (template.includes('{%')) return 'may hold {{ … }}, but no {% … %}';
  const origin = /^(?:https?:\/\/)?[^/?]*/i.exec(template)?.[0];
  return origin?.includes('{{')
    ? 'must have a fixed host: {{ … }} may stand only after it'
    : templateProblem(template);
}

/**
 * Null when a value would change the path's structure.
 * Encoding stops `/` and `?`, but not `..` or an empty value.
 */
export function renderUrl(template: string, scope: object): string | null {
  const url = template.replaceAll(OUTPUT, (_, expression: string) =>
    encodeURIComponent(asText(evaluate(expression, scope))),
  );
  const written = pathSegments(template.replaceAll(OUTPUT, '{}'));
  const escapes = pathSegments(url).some(
    (segment, index) => written[index]?.includes('{}') && /^\.{0,2}$/.test(segment),
  );
  return escapes ? null : url;
}

function pathSegments(url: string): string[] {
  return url.replace(/[?#].*/s, '').split('/');
}
