import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { refusedResult, savedResult } from '@/server/services/memory/tool-result';
import { entryList, operation } from '@/test/support/arbitraries';
import { applyBatch } from './batch';
import { countUsed, joinEntries, parseEntries } from './entries';
import { parsePayload } from './payload';
import { Refusal } from './refusal';

function run(entries, call, { limit = 2200, role = 'owner' } = {}) {
  try {
    const payload = parsePayload({ target: 'memory', ...(Array.isArray(call) ? { operations: call } : call) });
    const outcome = applyBatch(Object.freeze(entries), payload, { limit, role });
    return { ...savedResult(payload, outcome, { limit }), entries: outcome.entries, steps: outcome.steps };
  } catch (error) {
    if (error instanceof Refusal) return refusedResult(error);
    throw error;
  }
}
const add = (content) => ({ action: 'add', content });
const remove = (old_text) => ({ action: 'remove', old_text });
const patch = (old_text, content) => ({ action: 'patch', old_text, content });
const replace = (old_text, content) => ({ action: 'replace', old_text, content });

describe('operations', () => {
  it('adds trimmed text with Unix newlines, and takes a duplicate as done', () => {
    expect(run(['a'], add(' b\r\nc \n')).entries).toEqual(['a', 'b\nc']);
    expect(run(['b\nc'], add('b\r\nc'))).toMatchObject({
      entries: ['b\nc'],
      message: expect.stringContaining('already exists'),
    });
  });

  it('patches one span literally and keeps the rest', () => {
    expect(run(['Port is 80. Keep it.'], patch('80', '$& 81'))).toMatchObject({
      patched_entry_before: 'Port is 80. Keep it.',
      patched_entry_after: 'Port is $& 81. Keep it.',
    });
    expect(run(['x y'], patch('y', 'z \n')).entries).toEqual(['x z']);
  });

  it('refuses a patch whose span repeats, overlaps included, or that changes nothing', () => {
    expect(run(['1000'], patch('00', '5'))).toMatchObject({
      code: 'ambiguous',
      error: expect.stringContaining('2 times'),
    });
    expect(run(['same'], patch('same', 'same')).error).toMatch(/^Patch is a no-op/);
    expect(run(['it’s fine'], patch("it's", 'it is')).error).toMatch(/^Patch is a no-op/);
  });

  it('replaces the whole entry, in place', () => {
    expect(run(['A. B. C.', 'z'], replace('B.', 'D.'))).toMatchObject({
      entries: ['D.', 'z'],
      replaced_entry: 'A. B. C.',
    });
  });

  it('prefers an equal entry, then an exact part, then folded quotes and dashes', () => {
    expect(run(['tea', 'green tea'], remove('tea')).entries).toEqual(['green tea']);
    expect(run(['a "b"', "a 'b' c"], remove('"b"')).entries).toEqual(["a 'b' c"]);
    expect(run(['say “hi” —\nloudly'], remove('"hi" -\\nloudly')).entries).toEqual([]);
    expect(run(['a — b'], remove('-')).code).toBe('no_match');
  });

  it('lists the candidates of an ambiguous match, cut to 80 characters', () => {
    expect(run(['port 1', `port ${'🍵'.repeat(90)}`], remove('port')).matches).toEqual([
      'port 1',
      `port ${'🍵'.repeat(75)}...`,
    ]);
  });

  it('lists the closest entries after a miss, in unspaced Chinese too', () => {
    const entries = ['The build server is in rack 4.', '测试环境的数据库在三号机柜。', 'Likes tea.'];
    expect(run(entries, remove('build server rack 5')).closest_entries).toEqual([entries[0]]);
    expect(run(entries, [remove('测试环境数据库在四号机柜')]).closest_entries).toEqual([entries[1]]);
    expect(run(entries, remove('submarines'))).not.toHaveProperty('closest_entries');
  });

  it('applies a pinned operation to that very entry or not at all', () => {
    expect(run(['tea', 'green tea'], { ...remove('tea'), matched_entry: 'green tea' }).entries).toEqual(['tea']);
    expect(run(['tea, hot'], { ...remove('tea'), matched_entry: 'tea' }).code).toBe('stale_entry');
  });

  it.each(['x\n§\ny', 'x\n§', '§\ny', '§', 'x\r\n§\r\ny', ' § '])(
    'refuses %j, which would split an entry',
    (content) => {
      expect(run(['a'], add(content)).code).toBe('invalid_content');
    },
  );

  it('allows a § inside a line, and refuses a patch that leaves it alone on one', () => {
    expect(run([], add('See § 4')).entries).toEqual(['See § 4']);
    expect(run(['a\n§ 4\nb'], patch(' 4', '\nc')).code).toBe('invalid_content');
  });

  it('will not add after a hand-written entry that ends in §, but lets that entry be mended', () => {
    expect(run(['a\n§'], add('b')).code).toBe('invalid_content');
    expect(run(['a\n§'], [replace('a', 'a'), add('b')]).entries).toEqual(['a', 'b']);
  });
});

describe('payloads', () => {
  it.each([
    [{ target: undefined, operations: [{ ...add('x'), target: 'user' }] }, /^Missing required target/],
    [{ target: null, ...add('x') }, /^Missing required target/],
    [{ target: 'notes', ...add('x') }, /^Invalid memory target 'notes'/],
    [{ operations: [add('x'), { ...add('y'), target: 'user' }] }, /^Operation 2 names a different target/],
    [{ operations: 'add x' }, /must be a list/],
    [{ operations: [null] }, /must be an object/],
    [{ operations: [] }, /^Missing action/],
    [{ action: 'append', content: 'x' }, /^Unknown action 'append'/],
    [add({ text: 'x' }), /"content" must be a string/],
  ])('refuses %j', (call, error) => {
    expect(run([], call)).toMatchObject({ success: false, code: 'invalid_args', error: expect.stringMatching(error) });
  });

  it('takes new_text for content, null for absent, and an equal target', () => {
    expect(
      run([], [{ action: 'add', content: null, new_text: 'x', old_text: null, target: 'memory' }]).entries,
    ).toEqual(['x']);
  });

  it('answers any JSON with a result', () => {
    const call = fc.record(
      { action: fc.jsonValue(), content: fc.jsonValue(), operations: fc.jsonValue() },
      { requiredKeys: [] },
    );
    fc.assert(fc.property(call, (fields) => void expect(run(['a'], fields).code).toBeTypeOf('string')));
  });
});

describe('the limit', () => {
  const full = ['x'.repeat(1000), 'y'.repeat(1097)];

  it.each([
    ['alone', add('z'.repeat(250))],
    ['as a batch of one', [add('z'.repeat(250))]],
  ])('tells an add that overflows %s how to retry', (_name, call) => {
    expect(run(full, call)).toEqual({
      success: false,
      code: 'over_budget',
      usage: '2,100/2,200',
      current_entries: full,
      error:
        "Memory at 2,100/2,200 chars; adding this entry (250 chars) would exceed the limit by 153 chars. Retry as ONE 'operations' batch that removes or shortens (replace) stale entries from current_entries below to free at least 153 chars AND adds this entry — the limit is checked only on the batch result.",
    });
  });

  it('gives the exact shortfall, and allows a store that is exactly full', () => {
    expect(run(['x'.repeat(2190)], add('y'.repeat(50))).error).toContain('by 43 chars');
    expect(run(['x'.repeat(2190)], add('y'.repeat(7))).usage).toBe('100% — 2,200/2,200 chars');
  });

  it('is checked on the result of a batch alone', () => {
    expect(run(full, [add('z'.repeat(900)), remove('xxx')]).success).toBe(true);
  });

  it('lets the owner, but not an agent, shrink a store that stays over it', () => {
    const over = ['a'.repeat(9), 'b'.repeat(9), 'c'.repeat(9)];
    expect(run(over, replace('aaa', 'a'), { limit: 10 }).success).toBe(true);
    expect(run(over, add('d'), { limit: 10 }).code).toBe('over_budget');
    expect(run(over, [remove('bbb'), replace('aaa', 'a'.repeat(12))], { limit: 10 }).code).toBe('over_budget');
    expect(run(over, replace('aaa', 'a'), { limit: 10, role: 'agent' }).code).toBe('over_budget');
    expect(run(over, remove('aaa'), { limit: 10, role: 'agent' }).success).toBe(true);
  });

  it('lets the owner empty a store, and an agent only by a single remove', () => {
    expect(run(['a'], [remove('a')]).entries).toEqual([]);
    expect(run(['a'], [remove('a')], { role: 'agent' }).code).toBe('would_empty');
    expect(run(['a'], remove('a'), { role: 'agent' }).entries).toEqual([]);
  });
});

describe('the scan', () => {
  it('lets the owner keep a ZWJ emoji with a warning that names the character, and refuses an agent', () => {
    expect(run([], add('Is a 👩‍🔬'))).toMatchObject({
      entries: ['Is a 👩‍🔬'],
      warnings: [expect.stringContaining('U+200D')],
    });
    expect(run([], [{ action: 'add', new_text: 'Is a 👩‍🔬' }], { role: 'agent' }).code).toBe('scan_blocked');
  });
});

describe('any batch', () => {
  const batch = fc.array(operation, { minLength: 1, maxLength: 4 });

  it('gives a store that fits, reads back whole, and keeps every entry that it did not name', () => {
    let saved = 0;
    fc.assert(
      fc.property(entryList, batch, fc.integer({ min: 20, max: 150 }), (entries, operations, limit) => {
        const result = run(entries, operations, { limit });
        if (!result.success) return;
        saved++;
        expect(countUsed(result.entries)).toBeLessThanOrEqual(Math.max(limit, countUsed(entries)));
        expect(parseEntries(joinEntries(result.entries))).toEqual(result.entries);
        const named = result.steps.map((step) => step.before);
        expect(result.entries).toEqual(expect.arrayContaining(entries.filter((entry) => !named.includes(entry))));
      }),
      { numRuns: 3000 },
    );
    expect(saved).toBeGreaterThan(200);
  });

  it('fails whole when its last operation does, and says which', () => {
    fc.assert(
      fc.property(entryList, (entries) => {
        const result = run(entries, [add('fresh'), remove('no such text')]);
        expect(result).toMatchObject({
          success: false,
          error: expect.stringMatching(/^Operation 2 \(remove\): /),
          current_entries: entries,
        });
      }),
    );
  });
});
