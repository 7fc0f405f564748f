import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeContent, decodeToolCalls } from './decode';
import { groupLineages } from './lineage';
import { readMemoryCall } from './memory-call';
import { toMessages } from './messages';
import { unwrap } from './unwrap';

const session = (id: string, fields = {}) => ({
  id,
  source: 'cli',
  startedAt: 10,
  endedAt: 5,
  endReason: null,
  ...fields,
});

test.each([
  ['a compression', { endReason: 'compression' }, {}, 'merged'],
  ['a marked branch of a compressed session', { endReason: 'compression' }, { link: 'branch' }, 'chat'],
  ['an old branch', { endReason: 'branched' }, {}, 'chat'],
  ['an old reset', { endReason: 'daily', chatKey: 'k' }, { chatKey: 'k' }, 'chat'],
  ['a tool run by a compressed session', { endReason: 'compression' }, { source: 'tool' }, 'subagent'],
  ['a child that fits nothing', {}, { source: 'telegram' }, 'subagent'],
  ['a child of a pruned parent', {}, { parentId: 'gone' }, 'chat'],
])('%s is recognised', (_name, parent, child, expected) => {
  const lineages = groupLineages([session('parent', parent), session('child', { parentId: 'parent', ...child })]);
  expect(lineages.find(({ root }) => root.id === 'child')?.kind ?? 'merged').toBe(expected);
});

test('every session is in exactly one lineage, cycles or not', () => {
  const links = fc.array(
    fc.record({ parentId: fc.nat(8).map(String), endReason: fc.constantFrom('compression', null) }),
    { maxLength: 8 },
  );
  fc.assert(
    fc.property(links, (fields) => {
      const sessions = fields.map((own, place) => session(String(place), own));
      const placed = groupLineages(sessions).flatMap(({ members }) => members.map(({ id }) => id));
      expect(placed.sort()).toEqual(sessions.map(({ id }) => id));
    }),
  );
});

test.each([
  ['[CONTEXT COMPACTION] old\n--- END OF CONTEXT SUMMARY ---\nnew words', 'new words', 'summary'],
  ['[PRIOR CONTEXT: only]\nnew words\n[END OF PRIOR CONTEXT: below]\nold', 'new words', 'summary'],
  [
    '[IMPORTANT: The user has invoked the "tidy" skill.]\nbody\nGiven alongside the skill invocation: the shed',
    '/tidy the shed',
    'skill',
  ],
  ['[ann] earlier\n\n[New message]\nnew words', 'new words', 'channel'],
  ['I saw [CONTEXT SUMMARY]: in a log', 'I saw [CONTEXT SUMMARY]: in a log', undefined],
])('what was said is told from its wrapping: %j', (content, text, kind) => {
  const unwrapped = unwrap('user', content);
  expect([unwrapped.text, unwrapped.context?.kind]).toEqual([text, kind]);
});

test('calls are paired with results by id, and by position where there are none', () => {
  const call = (id: string | null) => ({ id, name: 'memory', arguments: '{}' });
  const rows = [
    { role: 'assistant', toolCalls: [call('a'), call('b')] },
    { role: 'tool', toolCallId: 'b', content: '{"success": false, "error": "full"}' },
    { role: 'tool', toolCallId: 'a', content: '{"success": true, "staged": true}' },
    { role: 'assistant', toolCalls: [call('a')] },
    { role: 'assistant', toolCalls: [call(null)] },
    { role: 'tool', content: '{"success": true}' },
  ].map((row, id) => ({ id, sessionId: 's', timestamp: id, content: '', ...row }));
  const outcomes = toMessages(rows).flatMap(({ toolCalls }) => toolCalls.map(({ memory }) => memory.outcome));
  expect(outcomes).toEqual(['staged', 'refused', 'unknown', 'saved']);
});

test('both shapes of tool call are read', () => {
  const calls = [
    { id: 'x', function: { name: 'a', arguments: '{"k":1}' } },
    { name: 'b', arguments: { k: 1 } },
  ];
  expect(decodeToolCalls(JSON.stringify(calls))).toEqual([
    { id: 'x', name: 'a', arguments: '{"k":1}' },
    { id: null, name: 'b', arguments: '{"k":1}' },
  ]);
});

test('whatever markers a message has, unwrapping loses none of its words', () => {
  const markers = [
    '[CONTEXT SUMMARY]:',
    '\n--- END OF CONTEXT SUMMARY ---\n',
    '[PRIOR CONTEXT]',
    '\n[END OF PRIOR CONTEXT]',
  ];
  const others = ['[IMPORTANT: The user has invoked the "x"', '\n\n[New message]\n', '[', ']', '\n', ' ', '猫'];
  const pieces = fc.array(fc.constantFrom(...markers, ...others), { maxLength: 12 });
  fc.assert(
    fc.property(pieces, fc.constantFrom('user', 'assistant'), (parts, role) => {
      const { text, context } = unwrap(role, parts.join(''));
      const cats = (said: string) => said.split('猫').length;
      expect(cats(text + (context?.text ?? ''))).toBeGreaterThanOrEqual(cats(parts.join('')));
    }),
  );
});

test('no stored value makes a decoder throw', () => {
  fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string({ unit: 'binary' })), (text) => {
      expect(decodeContent(`\0json:${text}`).text).toBeTypeOf('string');
      expect(decodeToolCalls(text)).toBeInstanceOf(Array);
      expect(readMemoryCall(text, text).operations).toBeInstanceOf(Array);
    }),
  );
});
