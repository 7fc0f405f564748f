import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fileText } from '@/test/support/arbitraries';
import { countUsed, findUnsafeEntry, joinEntries, parseEntries } from './entries';
import { renderBlock } from './prompt-block';
import { longUsage, percentUsed } from './usage';

describe('parsing', () => {
  it.each([
    ['CRLF', 'tea\r\n§\r\nrain\r\nsnow', ['tea', 'rain\nsnow']],
    ['lone CR', 'tea\r§\rrain', ['tea', 'rain']],
    ['one BOM', '\ufefftea', ['tea']],
    ['a second BOM, which stays', '\ufeff\ufefftea', ['\ufefftea']],
    ['blank lines around §', '\ntea\n\n§\n\nrain\n§\n', ['tea', 'rain']],
    ['duplicates', 'tea\n§\nrain\n§\ntea\n§\nTea', ['tea', 'rain', 'Tea']],
    ['a § inside a line', 'see § 4\n § \nof the lease', ['see § 4\n § \nof the lease']],
    ["Python's whitespace", '\x1c\x85tea\u3000', ['tea']],
    ['nothing', '', []],
  ])('reads %s', (_name, text, entries) => {
    expect(parseEntries(text)).toEqual(entries);
  });

  it('agrees with Python on the entries and the count of any text', () => {
    const texts = fc.sample(fileText, 2000);
    const script = `
import io, json, sys
answers = []
for text in json.load(sys.stdin):
    decoded = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8-sig").read()
    entries = list(dict.fromkeys(filter(None, (piece.strip() for piece in decoded.split("\\n§\\n")))))
    answers.append([entries, len("\\n§\\n".join(entries))])
json.dump(answers, sys.stdout)`;
    const python = JSON.parse(execFileSync('python3', ['-X', 'utf8', '-c', script], { input: JSON.stringify(texts) }));
    expect(texts.map(parseEntries).map((entries) => [entries, countUsed(entries)])).toEqual(python);
  });

  it('reads back what it wrote, or else names the entry that would not survive', () => {
    fc.assert(
      fc.property(fileText, (text) => {
        const entries = parseEntries(text);
        const survives = JSON.stringify(parseEntries(joinEntries(entries))) === JSON.stringify(entries);
        expect(findUnsafeEntry(entries) === undefined).toBe(survives);
      }),
    );
  });
});

describe('counting', () => {
  it('counts code points, and three for each delimiter', () => {
    expect(countUsed(['🍵茶e\u0301', 'ab'])).toBe(4 + 3 + 2);
  });

  it('divides before it multiplies, and stops at 100', () => {
    expect([638, 1254, 1276, 9000].map((used) => percentUsed(used, 2200))).toEqual([28, 56, 57, 100]);
    expect(percentUsed(5, 0)).toBe(0);
    expect(longUsage(2100, 2200)).toBe('95% — 2,100/2,200 chars');
  });
});

describe('the prompt block', () => {
  const rule = '═'.repeat(46);

  it('is a header and the entries, and nothing for an empty store', () => {
    expect(renderBlock('user', ['Tea.', '茶'], 1375)).toBe(
      `${rule}\nUSER PROFILE (who the user is) [0% — 8/1,375 chars]\n${rule}\nTea.\n§\n茶`,
    );
    expect(renderBlock('memory', [], 2200)).toBe('');
  });

  it('shows a placeholder for a blocked entry, and counts the placeholder', () => {
    const [, header, , body] = renderBlock('memory', ['Check in with the vet.'], 2200).split('\n');
    expect(body).toMatch(/^\[BLOCKED: MEMORY\.md entry contained threat pattern\(s\): c2_heartbeat\. /);
    expect(header).toContain(`${body.length}/2,200`);
  });
});
