import { z } from 'zod';
import { argumentsSchemaProblem } from '../tool-arguments.ts';
import { urlTemplateProblem } from '../url-template.ts';
import { checked, condition, duration, flag, id, name, template, text, urlProblem } from './values.ts';

const parameters = z.record(z.string(), z.json()).superRefine((schema, context) => {
  const message = argumentsSchemaProblem(schema);
  if (message) context.addIssue({ code: 'custom', message });
});

export const tool = z.strictObject({
  id,
  description: text.optional(),
  parameters: parameters.default({ type: 'object', properties: {} }),
  http: z.strictObject({
    method: z
      .string()
      .toUpperCase()
      .pipe(z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']))
      .default('GET'),
    url: checked((value) => urlTemplateProblem(value) ?? urlProblem(value)),
    headers: z.record(z.string().regex(/^[\w-]+$/), name.pipe(template)).default({}),
    body: z.json().optional(),
  }),
  timeout: duration.prefault('15s').refine((ms) => ms > 0 && ms <= 300_000, 'must be five minutes at most'),
  readOnly: flag.default(false),
  identifies: z.union([flag, z.record(z.string(), template)]).default(false),
  bind: z.record(z.string(), template).optional(),
  confirm: template.min(1).optional(),
  preview: id.optional(),
  approval: z.union([flag, condition]).default(false),
});

export type ToolSettings = z.output<typeof tool>;
