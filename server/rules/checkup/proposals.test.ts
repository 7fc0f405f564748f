import fc from 'fast-check';
import { expect, test } from 'vitest';
import { droppedWords, mergeEntries } from './merge-text';
import { proposeMerges } from './merges';
import { draftSkill, proposeSkills } from './skills';

const merged = (...entries) => proposeMerges(entries).map(({ reason, text }) => [reason, text]);

test('notes on one subject share their opening', () => {
  const entries = ['Project heron uses Bun.', 'The kettle is blue.', 'Project heron uses Redis 7 on port 6380.'];
  expect(proposeMerges(entries)).toEqual([
    {
      reason: 'subject',
      entries: [entries[0], entries[2]],
      text: 'Project heron uses Bun; Redis 7 on port 6380.',
      saved: 21,
    },
  ]);
  expect(merged('青鸟项目使用 Bun 构建。', '青鸟项目使用 Redis 做缓存。')).toEqual([
    ['subject', '青鸟项目使用 Bun 构建；Redis 做缓存。'],
  ]);
});

test('a named subject is recognised in another wording, and two projects stay apart', () => {
  expect(merged('Project heron uses Bun.', 'The heron API listens on 8090.', 'Project egret uses Bun too.')).toEqual([
    ['subject', 'Project heron uses Bun. The heron API listens on 8090.'],
  ]);
});

test('of two wordings of one fact the shorter stays', () => {
  expect(
    merged('Reports are written in plain French, with a summary.', 'Write reports in plain French with a summary.'),
  ).toEqual([['duplicate', 'Write reports in plain French with a summary.']]);
});

test('entries that differ in a value are flagged, and both values stay', () => {
  expect(merged('The wiki listens on port 8090.', 'The wiki listens on port 8091.')).toEqual([
    ['conflict', 'The wiki listens on port 8090; 8091.'],
  ]);
});

test.each([
  ['Sync photos from /a/one to /b/two.', 'Sync photos from /b/two to /a/one.'],
  ['Restart the wiki at night.', 'Never restart the wiki at night.'],
  ['Never restart the wiki at night.', 'Never restart the wiki by hand.'],
  ['Likes oat milk in coffee.', 'Needs oat milk in coffee for guests.'],
])('"%s" and "%s" lose no word when merged', (...entries) => {
  expect(droppedWords(entries, mergeEntries(entries))).toEqual([]);
});

test('direction and denial survive a merge', () => {
  expect(mergeEntries(['Copy /a/one to /b/two.', 'Copy /b/two to /a/one.'])).toBe(
    'Copy /a/one to /b/two; /b/two to /a/one.',
  );
  expect(mergeEntries(['Restart the wiki.', 'Never restart the wiki.'])).toBe(
    'Restart the wiki. Never restart the wiki.',
  );
});

test('a blocked entry joins no proposal', () => {
  expect(merged('Project heron uses Bun.', 'Project heron\u200b uses Redis.')).toEqual([]);
  expect(proposeSkills(['The keys are in ~/.ssh/authorized_keys.'], [])).toEqual([]);
});

test('no merge of any entries drops a word or a value', () => {
  const word = fc.constantFrom(
    'heron',
    'uses',
    'the',
    'Bun',
    '8090',
    '/a/b',
    'not',
    'wiki.',
    'port,',
    '青鸟',
    '端口',
    '的',
  );
  const entry = fc.array(word, { minLength: 1, maxLength: 8 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(fc.uniqueArray(entry, { minLength: 2, maxLength: 5 }), (entries) => {
      expect(droppedWords(entries, mergeEntries(entries))).toEqual([]);
    }),
    { numRuns: Math.max(1000, fc.readConfigureGlobal().numRuns) },
  );
});

test('procedures and locations are proposed as skills, and standing rules are not', () => {
  const proposals = proposeSkills(
    [
      'To renew the certificate:\n1. Stop the proxy.\n2. Run certbot.\n3. Start the proxy.',
      '发布流程：先打标签，然后构建镜像，最后通知团队。',
      'Scans are kept in ~/papers/scans.',
      'The archive is in /srv/archive; never prune it.',
      'Drinks tea at 4.30 and 6.15.',
    ],
    ['renew-certificate'],
  );
  expect(proposals.map(({ reason, name, description }) => [reason, name, description])).toEqual([
    ['procedure', 'renew-certificate-2', 'Use when you need to renew the certificate.'],
    ['location', 'scans', 'Use when working with Scans.'],
    ['procedure', 'procedure', '涉及“发布流程”时使用。'],
  ]);
});

test('any entry gets a name and a description that Hermes accepts', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1, maxLength: 200 }), (entry) => {
      const { name, description } = draftSkill(entry, []);
      expect(name).toMatch(/^[a-z0-9][a-z0-9._-]{0,63}$/);
      expect([...description].length).toBeLessThanOrEqual(60);
    }),
  );
});
