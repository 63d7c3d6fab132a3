import { z } from 'zod';
import { id, pattern, text } from './values.ts';

/** One with neither `deny` nor `judge` stands for the plugins' check of that id. */
export const check = z
  .strictObject({
    id: id.describe(
      'Its name in the history. With neither `deny` nor `judge`, it names a check in the plugins file.',
    ),
    deny: text
      .pipe(pattern)
      .optional()
      .describe('A text that matches this, in any letter case, is not sent.'),
    judge: text
      .optional()
      .describe('A requirement in words. The judge model reads each text and decides whether it is met.'),
  })
  .refine(({ deny, judge }) => !deny || !judge, 'takes deny or judge, not both');

export type CheckSettings = z.output<typeof check>;
