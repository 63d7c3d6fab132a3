import { differencesBetween } from '../../../config/differences.ts';
import { hideSecrets } from '../../../config/hide-secrets.ts';

const agent = (id, more) => ({ id, instructions: 'Be kind.', ...more });

describe('a diff', () => {
  test('names an agent and its key, and shows a long text by line', () => {
    const before = { agents: [agent('a'), agent('b', { instructions: '1\n2\n3\n4\n5' })] };
    const after = { agents: [agent('a'), agent('b', { instructions: '1\n2\n3\n4\nfive' })] };
    expect(differencesBetween(before, after)).toEqual([
      { path: ['agents', 'b', 'instructions'], kind: 'changed', lines: [' 3', ' 4', '-5', '+five'] },
    ]);
  });

  test('does not take an agent added in front for a change to the others', () => {
    expect(differencesBetween({ agents: agent('a') }, { agents: [agent('new'), agent('a')] })).toEqual([
      { path: ['agents', 'new'], kind: 'added', lines: ['+instructions: Be kind.'] },
    ]);
  });

  test('reports a new order', () => {
    const agents = [agent('a'), agent('b')];
    expect(differencesBetween({ agents }, { agents: agents.toReversed() })).toMatchObject([
      { kind: 'reordered' },
    ]);
  });

  test('only names a new article', () => {
    expect(differencesBetween({}, { knowledge: [{ name: 'returns.md', text: 'Long.' }] })).toEqual([
      { path: ['knowledge', 'returns.md'], kind: 'added', lines: [] },
    ]);
  });

  test('says that a secret has changed, and shows neither value', () => {
    const [before, after] = ['sk-old', 'sk-new'].map((apiKey) => ({ models: { chat: { apiKey } } }));
    expect(differencesBetween(before, after)).toEqual([
      {
        path: ['models', 'chat', 'apiKey'],
        kind: 'changed',
        lines: [expect.stringContaining('only in a secret')],
      },
    ]);
  });
});

test.each([
  ['models.chat.apiKey', '${KEY}', '${KEY}'],
  ['models.chat.apiKey', '${KEY:-sk-1}', '${KEY:-[secret]}'],
  ['tools.0.http.headers.Authorization', 'Bearer ${TOKEN}', 'Bearer ${TOKEN}'],
  ['tools.0.http.headers.Authorization', 'Bearer abc', '[secret]'],
  [
    'tools.0.http.url',
    'https://shop.example/{{ args.id }}?api_key=abc',
    'https://shop.example/{{ args.id }}?api_key=[secret]',
  ],
  ['connectors.0.imap', 'imaps://help:hunter2@mail.example', 'imaps://help:[secret]@mail.example'],
  ['connectors.0.imap', 'imaps://help:${PASSWORD}@mail.example', 'imaps://help:${PASSWORD}@mail.example'],
  ['alerts.slack', 'https://hooks.example/T1', '[secret]'],
  ['agents.0.trigger.keywords', 'refund', 'refund'],
])('%s: %s is shown as %s', (path, value, shown) => {
  expect(hideSecrets(value, path.split('.'))).toBe(shown);
});
