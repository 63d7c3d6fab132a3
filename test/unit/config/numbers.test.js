import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { z } from 'zod';
import { numberIn } from '../../../agents/steps/numbers.ts';
import { failureIn } from '../../../agents/tools/failures.ts';
import { declaredArguments } from '../../../agents/tools/parameters.ts';
import { withMaskedTexts } from '../../../client/redaction.ts';
import { tool } from '../../../config/schema/tools.ts';
import { decide, holds, renderExact, renderText, renderValue } from '../../../config/templates.ts';
import { argumentsProblem, argumentsSchemaProblem, exactArguments } from '../../../config/tool-arguments.ts';
import { readYamlFile } from '../../../config/yaml-file.ts';
import { maskedData } from '../../../domain/redaction/data.ts';
import { isAlike } from '../../../domain/rules/repeats.ts';
import { parseExact, parseJson, writeJson } from '../../../plumbing/json.ts';

const ID = '1893456120987654321';
const NEXT = '1893456120987654322';
/** It has a Visa card's length, first digit and checksum. */
const LIKE_A_CARD = '4111111111111111110';
const SEEDED = { seed: 7, numRuns: 300 };
const object = (properties, more) => ({ type: 'object', properties, ...more });

describe('long numbers', () => {
  test('any whole number is read and written with all its digits, beside any other JSON', () => {
    fc.assert(
      fc.property(fc.bigInt(), fc.json(), (id, other) => {
        const text = `{"id":${id},"other":${other}}`;
        expect(String(parseJson(text).id)).toBe(String(id));
        expect(JSON.parse(writeJson(parseExact(text)))).toEqual(JSON.parse(JSON.stringify(JSON.parse(text))));
        expect(writeJson(parseExact(text))).toContain(`{"id":${id},`);
      }),
      SEEDED,
    );
  });

  test('other JSON is read and written as ever', () => {
    const text = `{"a":1,"a":2,"share":0.1234567890123456789,"n":9007199254740991,"isLosslessNumber":true}`;
    expect(parseJson(text)).toEqual(JSON.parse(text));
    expect(writeJson(parseExact(text))).toBe(JSON.stringify(JSON.parse(text)));
  });

  test.each([
    [{ type: 'integer' }, [], BigInt(ID)],
    [{ type: ['number', 'null'] }, [], BigInt(ID)],
    [{ anyOf: [{ type: 'null' }, { $ref: '#/$defs/id' }] }, [], BigInt(ID)],
    [{ type: 'integer', enum: [ID] }, [], BigInt(ID)],
    [{ type: 'string' }, [ID], ID],
    [{ type: ['string', 'integer'] }, [], ID],
    [{ type: ['string', 'integer'] }, [ID], BigInt(ID)],
    [{}, [], ID],
    [{}, [ID], BigInt(ID)],
  ])('under %j, with %j known as numbers, one is sent as %p', (items, known, sent) => {
    const schema = object({ 'a/b': { type: 'array', items } }, { $defs: { id: { type: 'integer' } } });
    expect(argumentsProblem(schema, { 'a/b': [ID] })).toBeNull();
    expect(exactArguments(schema, { 'a/b': [ID] }, known)).toEqual({ 'a/b': [sent] });
  });

  test('a limit holds for one, and a short text is still no number', () => {
    const schema = object({ n: { type: 'integer', maximum: 100 } });
    expect(argumentsProblem(schema, { n: ID })).toBe('args/n must be <= 100');
    expect(argumentsProblem(schema, { n: '7' })).toBe('args/n must be integer');
  });

  test.each([ID, BigInt(ID)])('conditions and templates tell %p from its neighbour', (id) => {
    const scope = { id, next: NEXT, ids: [ID] };
    const conditions = [
      `id == ${ID}`,
      `id != ${NEXT}`,
      'id < next',
      `id < ${NEXT}`,
      'id > 99',
      `ids contains ${ID}`,
    ];
    expect(conditions.filter((each) => !holds(each, scope))).toEqual([]);
    expect([`id == ${NEXT}`, 'id >= next'].filter((each) => holds(each, scope))).toEqual([]);
    expect(renderText(`${NEXT} {{ id }} {{ id | times: 1 }} {{ id | plus: 1 }}`, scope)).toBe(
      `${NEXT} ${ID} ${ID} ${NEXT}`,
    );
    expect(() => renderText('{{ id | divided_by: 1 }}', scope)).toThrow('too many digits');
  });

  test.each(['{{ id }}', 'gid/{{ id }}'])('%s does not pass on a rounded one', (template) => {
    expect(() => renderValue(template, { id: Number(ID) })).toThrow('lost its last digits');
  });

  test('YAML keeps them, as numbers in a body and in a limit', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'numbers-'));
    const file = join(folder, 'baton.yaml');
    await writeFile(
      file,
      `with: { id: ${ID}, 7: 0x10 }
tools:
  - id: it
    parameters: { type: object, properties: { id: { type: integer, maximum: 9223372036854775807 } } }
    http: { url: 'https://shop.example', body: { number: ${ID}, text: '${ID}', small: 5 } }`,
    );
    const { data } = await readYamlFile(file).finally(() => rm(folder, { recursive: true }));
    expect(data.with).toEqual({ id: ID, 7: 16 });
    const { http, parameters } = tool.parse(data.tools[0]);
    expect(writeJson(renderExact(http.body, {}))).toBe(`{"number":${ID},"text":"${ID}","small":5}`);
    expect(parameters.properties.id.maximum).toBe(2 ** 63);
  });

  test('one is no card, unless its key says so', () => {
    const hidden = '***************1110';
    expect(maskedData({ cardId: LIKE_A_CARD, cardNumber: LIKE_A_CARD }, ['card'])).toEqual({
      cardId: LIKE_A_CARD,
      cardNumber: hidden,
    });
    const customer = { attributes: { parent: LIKE_A_CARD, card: LIKE_A_CARD } };
    expect(withMaskedTexts({ customer }, ['card']).customer.attributes).toEqual({
      parent: LIKE_A_CARD,
      card: hidden,
    });
  });

  test('writes for neighbouring ids are no repeats', () => {
    expect(isAlike({}, { tool: 'a', args: { id: ID } }, { tool: 'a', args: { id: NEXT } })).toBe(false);
  });
});

describe('text that is not plainly a number', () => {
  const UNCLEAR = [
    '7,90',
    '7,90 Euro',
    '3.400',
    '3,400',
    '1.234,56',
    '$20',
    '1e3',
    '0x10',
    '',
    ' ',
    true,
    [],
    {},
  ];
  const FILTERS = [
    'times: 1',
    'plus: 0',
    'minus: 0',
    'divided_by: 1',
    'modulo: 9',
    'round: 2',
    'abs',
    'ceil',
    'floor',
    'at_least: 0',
    'at_most: 9',
  ];

  test.each([...UNCLEAR, null, undefined].map((each) => [each]))('%j fails all arithmetic', (n) => {
    for (const filter of FILTERS)
      expect(() => renderValue(`{{ n | ${filter} }}`, { n })).toThrow(/was given/);
    expect(() => renderText('{{ 5 | times: n }}', { n })).toThrow(/was given/);
    expect(() => renderText('{{ items | sum: "n" }}', { items: [{ n: 1 }, { n }] })).toThrow(/was given/);
  });

  test.each(UNCLEAR.map((each) => [each]))('%j decides no guard and no branch', (n) => {
    for (const condition of ['n > 500', '500 <= n', 'n > "500"']) expect(decide(condition, { n })).toBeNull();
    expect(() => holds('n > 500', { n })).toThrow('not plainly a number');
  });

  test('nor does it equal a number for a guard', () => {
    expect(['3.400', '3400', 5].map((n) => decide('n == 3400', { n }))).toEqual([null, true, false]);
  });

  test('plain numbers, dates and defaults work', () => {
    const scope = { price: '7.90', items: [{ n: '2' }, { n: 0.5 }], day: '2026-03-01', none: null };
    const template =
      '{{ price | times: 2 }} {{ price | round }} {{ items | sum: "n" }} {{ none | default: 0 | plus: 1 }} {{ 7 | divided_by: 2, true }} {{ "0.125" | plus: 1 }}';
    expect(renderText(template, scope)).toBe('15.8 8 2.5 1 3 1.125');
    const conditions = ['price < "10"', 'day > "2026-02-28"', 'none < 5', 'absent > 5'];
    expect(conditions.map((each) => holds(each, scope))).toEqual([true, true, false, false]);
    expect(() => renderText('{{ 1 | divided_by: 0 }}', {})).toThrow('no result');
  });
});

describe("a number in a customer's answer", () => {
  test.each([
    ['7,90 Euro', 'de', 7.9],
    ['7,90', 'en', 7.9],
    ['Es waren 7.90.', 'de', 7.9],
    ['€1.234,50', null, 1234.5],
    ['1,234.50', 'de', 1234.5],
    ['1 234,50', 'fr', 1234.5],
    ["CHF 1'234.50", 'de-CH', 1234.5],
    ['3.400', 'de', 3400],
    ['3.400', 'de_AT', 3400],
    ['3.400', 'en', 3.4],
    ['3,400', 'en', 3400],
    ['0,125', null, 0.125],
    ['Rs.1,23,456', 'hi', 123_456],
    ['EUR20', 'en', 20],
    ['20,- €', 'de', 20],
    ['$.50', 'en', 0.5],
    ['-€5', 'en', -5],
    ['0', 'en', 0],
    ['٧٫٩', 'ar', 7.9],
    [ID, 'en', ID],
    ['3.400', null, null],
    ['3.400', 'fr', null],
    ['3.400', 'Deutsch (Schweiz)', null],
    ['10 or 20', 'en', null],
    ['10-20', 'en', null],
    ['7 Euro 90', 'de', null],
    ['12.03.2026', 'de', null],
    ['1,2,3', 'en', null],
    ['1e3', 'en', null],
    ['5k', 'en', null],
    ['2 Millionen', 'de', null],
    ['1½', 'en', null],
    ['order #1001', 'en', null],
    ['A123', 'en', null],
    ['no idea', 'en', null],
  ])('"%s" in %s is %p', (text, language, value) => {
    expect(numberIn(text, language)).toBe(value);
  });

  test('whatever Intl writes in a language is read back', () => {
    const languages = fc.constantFrom(
      'en',
      'de',
      'de-AT',
      'de-CH',
      'fr',
      'es',
      'pt-BR',
      'nl',
      'sv',
      'pl',
      'en-IN',
      'ja',
    );
    const styles = fc.constantFrom({}, { style: 'currency', currency: 'EUR' });
    fc.assert(
      fc.property(languages, styles, fc.nat(), fc.constantFrom(1, 100), (language, style, count, unit) => {
        const written = new Intl.NumberFormat(language, style).format(count / unit);
        expect(numberIn(written, language)).toBe(count / unit);
      }),
      SEEDED,
    );
  });
});

describe('a failure inside a result', () => {
  const errors = [{ message: 'Access denied' }];
  const failure = (result, failsIf) => failureIn({ failsIf }, { n: 2 }, result, result);

  test.each([
    [{ errors }, false],
    [{ errors, extensions: { cost: 1 } }, false],
    [{ errors: 'Access denied' }, false],
    [{ errors, data: null }, true],
    [{ errors, data: { cancel: { id: 1 } } }, true],
  ])('%j is one, in doubt: %s', (result, isInDoubt) => {
    expect(failure(result)).toEqual({ words: 'Access denied', isInDoubt });
    expect(failure(result, 'result.other')).toEqual({ words: 'Access denied', isInDoubt });
    expect(failure(result, false)).toBeNull();
  });

  test.each([
    [{ errors: [] }],
    [{ data: {}, errors: null }],
    [{ errors: 0 }],
    [{ id: 7, imported: 3, errors }],
    [[{ errors }]],
    ['errors'],
    [null],
  ])('%j is none', (result) => {
    expect(failure(result)).toBeNull();
  });

  test.each([[[]], [''], [{}], [null], [false], [0], [undefined]])('failsIf takes %j for none', (value) => {
    for (const condition of ['result.a', 'result.a or result.b', 'result.a and args.n > 1'])
      expect(failure({ a: value, b: [] }, condition)).toBeNull();
  });

  test('failsIf gives the words beside the code, and is in doubt if it cannot be evaluated', () => {
    const cancel = { order: 'x', errorCode: 'SHIPPED', message: 'Too late' };
    expect(failure({ data: { cancel } }, 'result.data.cancel.errorCode')).toEqual({
      words: '{"errorCode":"SHIPPED","message":"Too late","order":"x"}',
      isInDoubt: false,
    });
    expect(failure({ n: '1,5' }, 'result.n < args.n')).toMatchObject({ isInDoubt: true });
  });
});

describe('dialects of JSON Schema', () => {
  const pair = [{ type: 'string' }, { type: 'integer' }];
  const named = (name) => ({ $schema: `https://json-schema.org/${name}/schema` });
  const oldTuple = { a: { items: pair, additionalItems: false } };

  test.each([
    [object({ a: { prefixItems: pair, items: false } }), { a: ['x', 1] }, { a: ['x', 1, 2] }],
    [z.toJSONSchema(z.object({ a: z.tuple([z.string()], z.int()) })), { a: ['x', 1] }, { a: [1, 1] }],
    [object({ a: {} }, { unevaluatedProperties: false }), { a: 1 }, { b: 1 }],
    [object({}, { ...named('draft/2019-09'), dependentRequired: { a: ['b'] } }), { a: 1, b: 1 }, { a: 1 }],
    [object({}, { dependencies: { a: ['b'] } }), { a: 1, b: 1 }, { a: 1 }],
    [object(oldTuple), { a: ['x', 1] }, { a: ['x', 1, 2] }],
    [object(oldTuple, named('draft/2020-12')), { a: ['x', 1] }, { a: [1] }],
    [
      object({ a: { prefixItems: pair, items: { type: 'null' } } }, named('draft-07')),
      { a: [null] },
      { a: ['x'] },
    ],
    [object({ a: { const: 1, exclusiveMinimum: 0 } }, named('draft-04')), { a: 1 }, { a: 2 }],
    [object({ a: { minimum: 0, exclusiveMinimum: true } }), { a: 1 }, { a: 0 }],
    [
      object({ a: { $ref: '#/definitions/n' } }, { definitions: { n: { type: 'integer', nullable: true } } }),
      { a: null },
      { a: 'x' },
    ],
  ])('%j takes %j and refuses %j', (schema, good, bad) => {
    expect(argumentsSchemaProblem(schema)).toBeNull();
    expect(argumentsProblem(schema, good)).toBeNull();
    expect(argumentsProblem(schema, bad)).toMatch(/must|false/);
  });

  test('a schema that no dialect reads is refused', () => {
    expect(argumentsSchemaProblem(object({ a: { type: 'text' } }))).toMatch('not a valid JSON Schema');
  });

  test("a model's argument that is declared in a part of the schema is kept", () => {
    const parameters = object(
      { a: {} },
      { allOf: [{ $ref: '#/$defs/more' }, { $ref: '#' }], $defs: { more: object({ b: {} }) } },
    );
    expect(declaredArguments({ parameters }, { a: 1, b: 2, force: true })).toEqual({ a: 1, b: 2 });
  });
});
