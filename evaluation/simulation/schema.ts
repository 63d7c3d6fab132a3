import { z } from 'zod';
import { count, list, name, target, text } from '../../config/schema/values.ts';
import { attachment, call, fields, setting } from '../scenarios/schema.ts';

const MAX_GOALS = 1000;
const MAX_TURNS = 100;
const MAX_REQUIREMENTS = 20;

const { tools, now } = setting;
const turns = count.pipe(z.number().max(MAX_TURNS, `must be ${MAX_TURNS} at most`));

const expectation = z
  .strictObject({
    writes: list(call)
      .default([])
      .describe(
        'Every write that must be made, and no other may be. `with` lists some of the arguments. Order does not count, nor does it within an argument that is a list.',
      ),
    handoff: list(target)
      .optional()
      .describe('Where the ticket must be handed off. `[]` means nowhere. By default this is not checked.'),
    judge: list(text)
      .refine(({ length }) => length <= MAX_REQUIREMENTS, `must be ${MAX_REQUIREMENTS} at most`)
      .default([])
      .describe(
        `Up to ${MAX_REQUIREMENTS} requirements in words, which a model checks against the conversation and the writes.`,
      ),
  })
  .refine(({ writes, handoff, judge }) => writes.length + judge.length > 0 || handoff?.length, {
    error: 'needs a write, a handoff or a requirement for the judge, or silence would pass',
    when: ({ issues }) => issues.length === 0,
  });

const goal = z.strictObject({
  name: name.describe('Its name in the report and for `--goal`.'),
  goal: text.describe('What the customer wants, and all that they know.'),
  manner: text.optional().describe('How the customer behaves.'),
  ticket: fields.optional().describe('The fields that come with the first message.'),
  photo: attachment
    .optional()
    .describe("An attachment that the customer can send. An agent's model is given its URL."),
  approvals: z
    .enum(['approve', 'reject'])
    .default('approve')
    .describe('What a teammate decides on each approval.'),
  turns: turns.optional().describe("Replaces the file's `turns` for this goal."),
  tools,
  now,
  expect: expectation.describe('What must have happened by the end.'),
});

export const goalsFileSchema = z.strictObject(
  {
    tools,
    now,
    turns: turns.default(12).describe(`The most messages that a customer may write, up to ${MAX_TURNS}.`),
    goals: list(goal)
      .refine(({ length }) => length > 0 && length <= MAX_GOALS, `must list 1 to ${MAX_GOALS} goals`)
      .describe(`Up to ${MAX_GOALS} goals.`),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must hold "goals:"' : undefined) },
);

export type GoalsFile = z.output<typeof goalsFileSchema>;

/** With what it inherits from its file. */
export type Goal = z.output<typeof goal> & { turns: number };
