import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import PostalMime from 'postal-mime';
import { composeReply } from '../../../connectors/email/replying.ts';
import { escapeMarkdown, toHtml, toMarkdown, toText } from '../../../connectors/markdown.ts';

const byModel = (text) => ({ text, isMarkdown: true });
/** A helpdesk's renderer, which allows everything. */
const helpdesk = new MarkdownIt({ html: true, breaks: true });
const REPLY =
  '### Brewing\n\nUse **80 °C** and `2 g`.\nSee [our guide](https://tea.example/guide).\n\n1. Heat\n2. Pour\n   - slowly';

test("a model's Markdown is written for each kind of channel", () => {
  expect(toText(byModel(REPLY))).toBe(
    'Brewing\n\nUse 80 °C and 2 g.\nSee our guide (https://tea.example/guide).\n\n1. Heat\n2. Pour\n   - slowly',
  );
  expect(toMarkdown(byModel(REPLY))).toBe(REPLY);
  for (const html of [
    '<h3>Brewing</h3>',
    '<strong>80 °C</strong>',
    '<a href="https://tea.example/guide">our guide</a>',
  ])
    expect(toHtml(byModel(REPLY))).toContain(html);
});

test('a mail has an HTML part beside its plain text', async () => {
  const opening = { address: 'kim@example.com', name: 'Kim', subject: 'Tea', root: '<1@example.com>' };
  const thread = { opening, messageIdOf: () => null };
  const { source } = await composeReply(
    { address: 'care@tea.example' },
    thread,
    undefined,
    { id: 'a', isMarkdown: true },
    REPLY,
  );
  const { text, html } = await PostalMime.parse(source);
  expect([text.trim(), html.trim()]).toEqual([toText(byModel(REPLY)), toHtml(byModel(REPLY))]);
});

test.each([
  '#1001 has left',
  'Card **** **** **** 1111',
  '**** **** ****',
  '4111****1111 or 5500****0004',
  '***-**-1234',
  '_AB_12_ and __init__ and A*B*C',
  'j***@example.com and k***@example.com',
  'https://tea.example/?t=_a_&b=%20*c*d',
  '3. Mai\n7. Mai',
  'Regards\n--\nSam',
  '[1]: https://tea.example',
  '<script>alert(1)</script> &amp;',
  '[x](javascript:alert(1)) [y](data:text/html,a) [z](mention://user/8/Sam)',
])('%j stays as it is in a reply by a model', (text) => {
  expect(toText(byModel(text))).toBe(text);
  for (const html of [toHtml(byModel(text)), helpdesk.render(toMarkdown(byModel(text)))])
    expect(html).not.toMatch(/<(?:h\d|hr|em|strong|script)|href="(?!https:|mailto:)/);
});

test.each([
  '![Tea](https://spy.example/a.png)',
  '\\![Tea](https://spy.example/a.png)',
  '[![Tea](https://spy.example/a.png)](https://tea.example)',
])('%s loads no image', (text) => {
  for (const html of [toHtml(byModel(text)), helpdesk.render(toMarkdown(byModel(text)))]) {
    expect(html).not.toContain('<img');
    expect(html).toContain('>Tea</a>');
  }
});

test('Markdown that is nested too deep is shown as text', () => {
  for (const text of [`${'> '.repeat(200)}a`, `${'*a **b '.repeat(3000)}c${'** d*'.repeat(3000)}`])
    expect(toText(byModel(text)) === text).toBe(true);
});

test('in a plain text only a bare address becomes a link', () => {
  expect(toHtml({ text: '**Hi** [x](https://evil.example) <b>\nhttps://tea.example/a_b' })).toBe(
    '<p>**Hi** [x](https://evil.example) &lt;b&gt;<br>\n<a href="https://tea.example/a_b">https://tea.example/a_b</a></p>',
  );
});

test('any plain text comes out of a renderer as it went in', () => {
  const piece = fc.constantFrom(
    ...'*_`~#>-+=[]()!<&;:|\\. \n1aü'.split(''),
    '&amp;',
    '](',
    '\n\n',
    '    ',
    '<b>',
    '](https://a.example/_b_)',
    ' https://a.example/_b ',
  );
  const squeezed = (text) => text.replaceAll(/\s/g, '');
  const property = fc.property(fc.array(piece, { maxLength: 14, size: 'max' }), (pieces) => {
    const text = pieces.join('');
    for (const html of [
      toHtml({ text }),
      ...[toMarkdown({ text }), escapeMarkdown(text)].map((each) => helpdesk.render(each)),
    ])
      expect(squeezed(html.replaceAll(/<\/?(?:p|br|a)\b[^>]*>/g, ''))).toBe(
        squeezed(helpdesk.utils.escapeHtml(text)),
      );
  });
  fc.assert(property, { seed: 25, numRuns: 3000 });
});
