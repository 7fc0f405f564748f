import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseDocument, stringify } from 'yaml';
import { parseConfigText, valueAt } from './config';
import { differingKeys, editConfigText } from './config-edit';

const edit = (text, changes) => editConfigText(text, changes, 'config.yaml');

describe('setting memory.limit to 9', () => {
  it.each([
    [
      'a commented value',
      '# top\nmemory:\n  limit:   2200  # why\nv: 3\n',
      '# top\nmemory:\n  limit:   9  # why\nv: 3\n',
    ],
    ['a BOM and CRLF', '\ufeffmemory:\r\n  a: 1\r\nv: 3\r\n', '\ufeffmemory:\r\n  a: 1\r\n  limit: 9\r\nv: 3\r\n'],
    ['lone CRs', 'memory:\r  a: 1\r', 'memory:\r  a: 1\r  limit: 9\r'],
    ['an empty file', '', 'memory:\n  limit: 9\n'],
    ['comments alone', '# nothing', '# nothing\nmemory:\n  limit: 9\n'],
    ['a document marker alone', '---\n', '---\nmemory:\n  limit: 9\n'],
    ['an end marker', 'v: 3\n...\n', 'v: 3\nmemory:\n  limit: 9\n...\n'],
    ['a missing section', 'model:\n    a: b', 'model:\n    a: b\nmemory:\n    limit: 9\n'],
    ['an empty section', 'memory: # later\nv: 3\n', 'memory: # later\n  limit: 9\nv: 3\n'],
    ['a null section', 'memory: null # later\n', 'memory: {limit: 9} # later\n'],
    ['an empty value', 'memory:\n  limit: # unset\n', 'memory:\n  limit: 9 # unset\n'],
    [
      'a comment before the next section',
      'memory:\n  a: 1\n\n# v\nv: 3\n',
      'memory:\n  a: 1\n  limit: 9\n\n# v\nv: 3\n',
    ],
    ['an empty flow section', 'memory: {}\n', 'memory: {limit: 9}\n'],
    ['a flow section', 'memory: { a: 1, }\n', 'memory: { a: 1, limit: 9, }\n'],
    ['JSON', '{"memory": {"limit": "5"}}', '{"memory": {"limit": 9}}'],
    ['duplicate keys', 'memory:\n  limit: 1\n  limit: 2\n', 'memory:\n  limit: 1\n  limit: 9\n'],
    [
      'duplicate sections',
      'memory:\n  limit: 1\nmemory:\n  a: 2\n',
      'memory:\n  limit: 1\nmemory:\n  a: 2\n  limit: 9\n',
    ],
    ['an aliased value', 'a: &n 5\nmemory:\n  limit: *n\n', 'a: &n 5\nmemory:\n  limit: 9\n'],
    ['an aliased section', 'a: &m {b: 1}\nmemory: *m\n', 'a: &m {b: 1}\nmemory: {<<: *m, limit: 9}\n'],
    ['a merged value', 'a: &m {limit: 1}\nmemory:\n  <<: *m\n', 'a: &m {limit: 1}\nmemory:\n  <<: *m\n  limit: 9\n'],
    ['an unused anchor', 'memory:\n  limit: &n 5\n', 'memory:\n  limit: &n 9\n'],
    ['a tag', 'memory:\n  limit: !!str 5\n', 'memory:\n  limit: 9\n'],
    ['a block scalar', 'memory:\n  limit: |\n    5\nv: 3\n', 'memory:\n  limit: 9\nv: 3\n'],
    ['the same value in another spelling', 'memory:\n  limit: 0x9\n', 'memory:\n  limit: 0x9\n'],
  ])('changes nothing else with %s', (_name, before, after) => {
    expect(edit(before, { 'memory.limit': 9 })).toBe(after);
  });

  it.each([
    ['a value that another key shares', 'memory:\n  limit: &n 5\nother: *n\n', 'config_uneditable'],
    ['a section that another key shares', 'memory: &m\n  a: 5\nother: *m\n', 'config_uneditable'],
    ['a section that is a text', 'memory: plenty\n', 'config_uneditable'],
    ['a file that does not parse', 'memory: [\n', 'config_invalid'],
  ])('refuses %s', (_name, text, code) => {
    expect(() => edit(text, { 'memory.limit': 9 })).toThrow(expect.objectContaining({ code }));
  });
});

it('adds and drops single lines of a block list', () => {
  const text = 'list:  # why\n- web # slow\n- memory\nv: 3\n';
  expect(edit(text, { list: ['web'] })).toBe('list:  # why\n- web # slow\nv: 3\n');
  expect(edit(text, { list: ['web', 'memory', 'tts'] })).toBe('list:  # why\n- web # slow\n- memory\n- tts\nv: 3\n');
  expect(edit(text, { list: [] })).toBe('list: []  # why\nv: 3\n');
});

it('removes a key with its duplicates', () => {
  expect(edit('m:\n  a: 1\n  b: 2\n  a: 3\nv: 3\n', { 'm.a': null })).toBe('m:\n  b: 2\nv: 3\n');
  expect(edit('m: {a: 1, b: 2}\n', { 'm.a': null })).toBe('m: {b: 2}\n');
  expect(edit('m:\n  a:\n    b: 1\nv: 3\n', { 'm.a': null, absent: null })).toBe('m:\nv: 3\n');
});

it('sets any value in any layout, and nothing besides', () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('no', 'y', '1e3', 'e3', '~', 'a\nb\n', '\u0085'),
  );
  const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text, { maxLength: 3 }));
  const leaf = fc.oneof(fc.string(), fc.integer(), fc.constantFrom(null, 'a\nb\n'), fc.array(fc.string()));
  const section = fc.option(fc.dictionary(fc.constantFrom('a', 'b', 'c'), leaf, { noNullPrototype: true }));
  const data = fc.dictionary(fc.constantFrom('memory', 'agent', 'model'), section, { noNullPrototype: true });
  const layout = fc.record({
    collectionStyle: fc.constantFrom('block', 'flow', 'any'),
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
    nullStr: fc.constantFrom('null', '~'),
  });
  fc.assert(
    fc.property(data, layout, fc.constantFrom('\n', '\r\n'), value, (config, options, newline, wanted) => {
      const before = stringify(config, { ...options, version: '1.1' } as object).replaceAll('\n', newline);
      // With indentSeq off, the library prints an empty list where it cannot read one.
      fc.pre(parseDocument(before).errors.length === 0);
      const after = parseConfigText(edit(before, { 'memory.a': wanted }), 'config.yaml');
      expect(valueAt(after, 'memory.a')).toEqual(wanted);
      expect(['memory.a']).toEqual(expect.arrayContaining(differingKeys(parseConfigText(before, ''), after)));
    }),
  );
});
