import { expect, it } from 'vitest';
import { runOperations } from '@/server/rules/memory/batch';
import { aimPart, keepTheRest, needsAim, startAmendment, toOperations } from './amendment';

const result = (entries, amendment) =>
  runOperations(entries, { target: 'memory', operations: toOperations(amendment, entries), batch: true }, 999).entries;

it.each([
  ['First. Host is elm. Last.', 'Host is elm.', 'Host is oak.', 'First. Host is oak. Last.'],
  ['The mail server is elm-1. Ask first.', 'elm-1', '$& oak', 'The mail server is $& oak. Ask first.'],
  ['住在成都。对花生过敏。', '成都', '住在重庆。', '住在重庆。对花生过敏。'],
  ['Host: elm\nPort: 8080', 'elm', 'Host: oak', 'Host: oak\nPort: 8080'],
])('keeps the rest of %j', (entry, old_text, content, expected) => {
  const amendment = keepTheRest(startAmendment([entry], [{ action: 'replace', old_text, content }]));
  expect(result([entry], amendment)).toEqual([expected]);
});

it('asks for an aim only for the part of a batch that missed, and patches the entry that is chosen', () => {
  const entries = ['Backups run at 02:00 daily.', 'Likes tea.'];
  const { parts, room } = startAmendment(entries, [
    { action: 'patch', old_text: '02:00', content: '03:30', matched_entry: 'Backups run at 02:00.' },
    { action: 'remove', old_text: 'tea' },
  ]);
  expect(parts.map((part) => needsAim(part, entries))).toEqual([false, true]);
  expect(result(entries, { room, parts: [parts[0], aimPart(parts[1], entries[0])] })).toEqual([
    'Backups run at 03:30 daily.',
  ]);
  expect(result(entries, { room, parts: [parts[0], { ...parts[1], skipped: true }] })).toEqual([entries[0]]);
});

it('makes room in the same batch, and forgets an entry that has gone meanwhile', () => {
  const { parts } = startAmendment(['long one', 'old'], [{ action: 'add', content: 'new' }]);
  const room = new Map([
    ['long one', 'short'],
    ['old', null],
    ['gone', null],
  ]);
  expect(result(['long one', 'old'], { parts, room })).toEqual(['short', 'new']);
});
