import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { editorSchemas, writeStarter } from '../../cli/starter.ts';
import { BUILT_IN } from '../support/built-in.js';
import { useProjects } from '../support/scenarios.js';

const project = useProjects();
const compile = (schema) => new Ajv({ strictTypes: false }).compile(schema);

describe('the starter', () => {
  test.each(['baton.yaml', 'scenarios/first.yaml'])('%s passes the schema that it names', async (name) => {
    const folder = join(await project(), 'new');
    await writeStarter(folder);
    const text = await readFile(join(folder, name), 'utf8');
    const [, path] = /^# yaml-language-server: \$schema=(.*)/.exec(text);
    const validate = compile(JSON.parse(await readFile(join(folder, dirname(name), path), 'utf8')));
    expect(validate(parse(text))).toBe(true);
  });

  test('keeps a file that is there', async () => {
    const folder = await project({ '.gitignore': 'mine' });
    expect((await writeStarter(folder)).kept).toEqual([join(folder, '.gitignore')]);
    expect(await readFile(join(folder, '.gitignore'), 'utf8')).toBe('mine');
  });

  test('is not written beside a configuration', async () => {
    const folder = await project({ 'baton.yaml': 'version: 1' });
    await expect(writeStarter(folder)).rejects.toThrow('exists already');
    expect(await readdir(folder)).toEqual(['baton.yaml']);
  });
});

describe('the schemas', () => {
  const { config, scenarios, goals } = editorSchemas(BUILT_IN);
  const [isConfig, isScenarioFile, isGoalsFile] = [config, scenarios, goals].map(compile);

  test('take every example', async () => {
    // The embedded example has a connector that these schemas do not know.
    const names = (await readdir('examples', { recursive: true })).filter(
      (name) => name.endsWith('.yaml') && !name.startsWith('embedded'),
    );
    for (const file of [...names.map((name) => join('examples', name)), 'test/unit/config/shop.yaml']) {
      const validate = file.includes('scenarios')
        ? isScenarioFile
        : file.includes('goals')
          ? isGoalsFile
          : isConfig;
      validate(parse(await readFile(file, 'utf8')));
      expect({ file, errors: validate.errors }).toEqual({ file, errors: null });
    }
  });

  test.each([
    ['agents: { id: a, filters: { channel: chat }, steps: { tag: one } }', true],
    ['rules:', true],
    ['policy: { afterHandoff: "${AFTER}", replyLimit: "${LIMIT:-5}" }', true],
    [
      'connectors: [{ id: cw, type: chatwoot, url: u, accountId: 3, botToken: a, userToken: b, secret: c }]',
      true,
    ],
    ['agnets: []', false],
    ['policy: { afterHandoff: halt }', false],
    ['agents: [{ id: a, steps: [{ if: x, then: [{ replay: Hi }] }] }]', false],
    ['agents: [{ id: a, trigger: { exampels: Hi } }]', false],
  ])('for the configuration %s say %s', (text, isValid) => {
    expect(isConfig(parse(text))).toBe(isValid);
  });

  test('refuse a misspelt key in a scenario', () => {
    const expecting = (expectation) => ({
      scenarios: { name: 'a', steps: { customer: 'Hi', expect: expectation } },
    });
    expect(isScenarioFile(expecting({ owner: 'a' }))).toBe(true);
    expect(isScenarioFile(expecting({ onwer: 'a' }))).toBe(false);
  });
});
