import { expect, it } from 'vitest';
import { lostEntries } from './losses';
import { composeMessage } from './message';

it.each([
  ['a removal', ['Likes tea.'], []],
  ['a removal beside a near twin', ['The staging server port is 8080.'], [], ['The live server port is 8080.']],
  ['a dropped clause', ['Likes tea, dislikes coffee.'], ['Likes tea.']],
  ['a dropped Chinese clause', ['用户住在上海，对花生过敏。'], ['用户住在上海。']],
  [
    'an overwrite',
    ['Uses Fedora with fish; backups run at night.'],
    ['Uses Fedora with zsh since the laptop broke down.'],
  ],
  ['an entry with no words', ['🍵'], []],
])('counts %s as a loss', (_name, gone, added, others = []) => {
  const after = [...added, ...others];
  expect(lostEntries([...gone, ...others], after, after)).toEqual(gone);
});

it.each([
  ['a corrected value', ['Lives in Paris.'], ['Lives in Rome.']],
  ['a corrected Chinese value', ['用户目前住在上海，喜欢喝茶。'], ['用户目前住在北京，喜欢喝茶。']],
  ['a corrected time', ['Backups run at 02:00; the NAS is attic.'], ['Backups run at 03:30; the NAS is attic.']],
  ['a corrected version', ['Python 3.11 is at /usr/bin.'], ['Python 3.12 is at /usr/bin.']],
  ['a rewording', ['The user prefers short answers.'], ['Prefers short answers.']],
  ['an extension', ['Likes tea.'], ['Likes tea and coffee.']],
  ['a merge', ['Likes green tea.', 'Allergic to peanuts.'], ['Likes green tea; allergic to peanuts.']],
  ['a split', ['Likes green tea; allergic to peanuts.'], ['Likes green tea.', 'Allergic to peanuts.']],
  ['an entry that is back, or in the other store', ['Likes tea.'], [], ['The user likes tea.']],
])('does not count %s', (_name, before, after, elsewhere = []) => {
  expect(lostEntries(before, after, [...after, ...elsewhere])).toEqual([]);
});

it('says many events in one message, the most pressing first', () => {
  const events = [
    { kind: 'nearly_full', profile: 'work', subject: 'user', percent: 91, path: '/full' },
    ...['a', 'b', 'c', 'd'].map((text) => ({
      kind: 'waiting',
      profile: 'default',
      subject: 'skills',
      path: `/${text}`,
      text,
    })),
  ];
  expect(composeMessage(events, 'en')).toEqual({
    title: 'memdesk',
    body: '[default] 4 skill writes are waiting for review.\n“a”\n“b”\n“c”\n[work] USER.md is 91% full.',
    path: '/a',
  });
  expect(composeMessage(events.slice(0, 1), 'zh')).toMatchObject({
    title: 'memdesk · work',
    body: 'USER.md 已用 91%。',
  });
});
