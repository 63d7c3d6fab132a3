import { Document, isCollection, isScalar, visit } from 'yaml';
import type { JsonObject } from '../domain/model/json.ts';

const LINE_WIDTH = 110;
const MAX_INLINE_CHARACTERS = 80;

const HEAD = `Made from a real ticket. Read it before you share or commit it.
Masked: the names, ids and postal addresses that the ticket's fields or a tool's data label as such,
wherever they appear; mail addresses, phone numbers, card numbers, IBANs and attachments.
Not found: a name or a postal address that stands only in free text, a misspelt one, dates of birth,
order numbers, and whatever else a story gives away. Names in policy.approvers are kept.`;

const LIVE = `The model's answers are not all on record, so this needs a model, and expects only owners and handoffs.`;

/** A file for `baton test`, whose head says what to beware of. */
export function scenarioFile(scenario: JsonObject, cutShort: string | null): string {
  const document = new Document({ scenarios: [scenario] }, { aliasDuplicateObjects: false });
  const remarks = [HEAD, scenario['chat'] === 'live' && LIVE, cutShort && `It ends early. ${cutShort}`];
  document.commentBefore = remarks.filter(Boolean).join('\n').replaceAll(/^/gm, ' ');
  visit(document, {
    Pair(_, { key, value }) {
      const isShort = JSON.stringify(value).length <= MAX_INLINE_CHARACTERS;
      if (isCollection(value) && isShort && !(isScalar(key) && key.value === 'steps')) value.flow = true;
    },
  });
  return document.toString({ lineWidth: LINE_WIDTH, singleQuote: true });
}
