import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findMessages } from '@/server/services/sessions/find-messages';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { updateIndex } from '@/server/services/sessions/update-index';
import { addSessions, chat, DAY, memoryCall, STARTED_AT, toolCall, turns } from '../support/state-db';
import { homeWith } from './support';

const later = (days: number) => ({ startedAt: STARTED_AT + days * DAY });

describe('plain text', () => {
  test('finds other forms of a word, and ignores case, accents and width', async () => {
    const { ids } = homeWith([chat('a', 'She bought two bicycles at the Café'), chat('b', 'ＧＰＵ温度 Straße')]);
    for (const q of ['buying', 'BICYCLE', 'cafe', 'ｃａｆé']) expect(await ids(q), q).toEqual(['a']);
    for (const q of ['gpu', 'strasse', '"gpu温度"']) expect(await ids(q), q).toEqual(['b']);
  });

  test('answers a Chinese question whose subject is one character', async () => {
    const { ids } = homeWith([chat('dog', '狗叫豆豆，今年三岁'), chat('other', '我的车是什么颜色的')]);
    expect(await ids('我的狗是什么品种？')).toEqual(['dog']);
  });

  test('finds Japanese, Korean and emoji', async () => {
    const { ids } = homeWith([chat('ja', '明日はデータベースを移行します'), chat('ko', '내일 회의실을 예약했어요 🎉')]);
    expect([await ids('データ'), await ids('ﾃﾞｰﾀ'), await ids('"移"')]).toEqual([['ja'], ['ja'], ['ja']]);
    expect([await ids('회의실'), await ids('"약"'), await ids('🎉')]).toEqual([['ko'], ['ko'], ['ko']]);
  });

  test('gives nothing when only stop words or stray characters match', async () => {
    const { ids } = homeWith([chat('a', 'what is the plan'), chat('b', '喝汤，圆桌')]);
    for (const q of ['what is the xylophone', '汤圆', '', '  ', '?!', '-plan']) expect(await ids(q), q).toEqual([]);
  });

  test('takes AND, OR and NOT as words', async () => {
    const { found } = homeWith([chat('a', 'tea'), chat('b', 'coffee'), chat('c', 'do not disturb')]);
    expect(await found('tea NOT coffee')).toEqual(['a', 'b']);
    expect(await found('tea AND coffee')).toEqual(['a', 'b']);
    expect(await found('NOT')).toEqual(['c']);
  });

  test('puts a whole path above its scattered parts', async () => {
    const { ids } = homeWith([
      chat('whole', 'Edit /etc/nginx/sites.conf first'),
      { ...chat('parts', 'conf sites nginx etc'), ...later(1) },
    ]);
    expect(await ids('/etc/nginx/sites.conf')).toEqual(['whole', 'parts']);
  });

  test('favours the date that a question names', async () => {
    const { ids } = homeWith(
      [0, 40, 80].map((days) => ({ ...chat(`day${days}`, 'We went hiking 爬山'), ...later(days) })),
    );
    expect((await ids('hiking in April 2026'))[0]).toBe('day40');
    expect((await ids('3月2日爬山'))[0]).toBe('day0');
  });

  test('finds a conversation by its title alone', async () => {
    const { search } = homeWith([{ ...chat('a', 'hello'), title: 'Tax return' }]);
    expect((await search('tax')).results).toMatchObject([
      { hits: [{ role: 'title', messageId: 1, snippet: 'Tax return' }] },
    ]);
  });

  test('is never a syntax error', async () => {
    const { ctx } = homeWith([chat('a', 'near "quoted" body:* 你好')]);
    await updateIndex(ctx);
    const piece = fc.oneof(
      fc.constantFrom(...'" “ - * ( ) ^ : \0 \\ § NEAR body 你 好 \ud800'.split(' '), ' '),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 12 }), fc.boolean(), async (pieces, complete) => {
        const { problems, indexing } = await searchSessions(ctx, { q: pieces.join(''), complete });
        expect([problems, indexing]).toEqual([[], false]);
      }),
    );
  });
});

describe('operators', () => {
  const sessions = [
    chat('exact', 'I was running late', 'rain'),
    chat('stem', 'He runs late'),
    chat('apart', 'late, running', 'snow'),
  ];

  test('quotes mean those very words, in that order', async () => {
    const { ids } = homeWith(sessions);
    expect(await ids('"running late"')).toEqual(['exact']);
    expect(await ids('“running late” snow')).toEqual(['exact']);
    expect(await ids('"late running"')).toEqual([]);
    expect(await ids('"runs" "rain"')).toEqual([]);
  });

  test('a phrase that nobody said gives way to the other words, and is named', async () => {
    const { search } = homeWith(sessions);
    expect(await search('"walking late" snow')).toMatchObject({
      results: [{ sessionId: 'apart' }],
      missingPhrases: ['walking late'],
    });
    expect(await search('"run late" "rain"')).toMatchObject({
      results: [{ sessionId: 'exact' }],
      missingPhrases: ['run late'],
    });
    expect(await search('"walking late"')).toMatchObject({ results: [], missingPhrases: ['walking late'] });
  });

  test('a quoted CJK text finds what a substring scan finds', async () => {
    const text = (maxLength: number) =>
      fc.string({ unit: fc.constantFrom(...'的天气，𠮷の한'), minLength: 1, maxLength });
    const texts = fc.sample(text(12), 40);
    const { ctx } = homeWith(texts.map((content, place) => chat(String(place), content)));
    await updateIndex(ctx);
    await fc.assert(
      fc.asyncProperty(text(4), async (phrase) => {
        fc.pre(/[^，]/u.test(phrase));
        const { results } = await searchSessions(ctx, { q: `"${phrase}"`, limit: 100 });
        const expected = texts.flatMap((content, place) => (content.includes(phrase) ? [String(place)] : []));
        expect(results.map((result) => result.sessionId).sort()).toEqual(expected.sort());
      }),
      { numRuns: 100 },
    );
  });

  test('a minus leaves out the conversations that have the word', async () => {
    const { found } = homeWith([...sessions, chat('zh', 'late 下雨了'), chat('flag', 'push --force')]);
    expect(await found('late -rain -下雨')).toEqual(['apart', 'stem']);
    expect(await found('late -"he runs" -sn*')).toEqual(['exact', 'zh']);
    expect(await found('--force')).toEqual(['flag']);
  });

  test('a prefix completes to the word as written, not only to its stem', async () => {
    const { found, search } = homeWith([chat('a', 'deployment'), chat('b', 'deploy'), chat('c', 'they won')]);
    expect(await found('depl*')).toEqual(['a', 'b']);
    expect(await found('deploym*')).toEqual(['a']);
    expect([await found('wo*'), await found('wi*'), await found('depl')]).toEqual([['c'], [], []]);
    expect(await search('deploym', { complete: true })).toMatchObject({
      query: 'deploym*',
      results: [{ sessionId: 'a' }],
    });
    expect((await search('won', { complete: true })).query).toBe('won');
  });
});

describe('filters and order', () => {
  const sessions = [
    chat('early', 'budget', 'fine'),
    { ...chat('late', 'hello', 'the budget for the whole of next year'), source: 'telegram', ...later(10) },
    { ...chat('cron', 'budget budget', 'budget'), source: 'cron', ...later(20) },
    { ...chat('helper', 'budget'), source: 'telegram', parentId: 'late' },
    { ...chat('archived', 'an old budget line'), archived: true, ...later(5) },
  ];

  test('cron comes last, subagents only when asked for, and the archived as usual', async () => {
    const { ids } = homeWith(sessions);
    expect(await ids('budget')).toEqual(['early', 'archived', 'late', 'cron']);
    expect(await ids('budget', { subagents: true })).toContain('helper');
  });

  test('by source, role, date and time', async () => {
    const { ids, search } = homeWith(sessions);
    expect(await ids('budget', { source: ['telegram'] })).toEqual(['late']);
    expect(await ids('budget', { role: ['assistant'] })).toEqual(['late', 'cron']);
    expect(await ids('budget', { after: '2026-03-10', before: '2026-03-15' })).toEqual(['late']);
    expect(await ids('budget', { startedBefore: '2026-03-10', exclude: ['early'] })).toEqual(['archived']);
    expect(await ids('budget', { sort: 'newest' })).toEqual(['cron', 'late', 'archived', 'early']);
    expect(await search('budget', { sort: 'oldest', limit: 1 })).toMatchObject({
      results: [{ sessionId: 'early' }],
      hasMore: true,
    });
  });

  test('a small profile and a large one share one scale', async () => {
    const filler = Array.from({ length: 80 }, (_, n) => chat(`filler${n}`, `note ${n}`));
    const home = homeWith([chat('same', 'ferry timetable'), ...filler]);
    addSessions(home, [chat('twin', 'ferry timetable'), chat('weak', 'a ferry')], 'work');
    const { results } = await home.search('ferry timetable');
    expect(results[0].score).toBe(results[1].score);
    expect(results[2]).toMatchObject({ sessionId: 'weak', profile: 'work' });
    expect(await home.ids('ferry', { profile: 'default' })).toEqual(['same']);
  });

  test('gives every match when asked for many', async () => {
    const { ids } = homeWith(
      Array.from({ length: 150 }, (_, n) => chat(`s${n}`, `otter ${'and so on '.repeat(n % 9)}`)),
    );
    expect(new Set(await ids('otter', { limit: 1000 })).size).toBe(150);
  });
});

describe('what is searched', () => {
  const messages = [
    ...memoryCall({ target: 'user', operations: [{ action: 'add', content: '对花生过敏' }] }),
    ...toolCall('terminal', { command: 'journalctl' }, 'segfault in libfoo'),
    { role: 'user', content: 'undone', active: false },
    { role: 'user', content: 'invisible', displayKind: 'hidden' },
    ...turns('[CONTEXT SUMMARY]: recap\n--- END OF CONTEXT SUMMARY ---\ngenuine'),
  ];

  test('memory calls, but not tool output, rewound turns or summaries', async () => {
    const { search, ids } = homeWith([{ ...chat('a'), messages }]);
    expect((await search('花生')).results[0].hits).toMatchObject([{ role: 'memory', marks: [{ start: 1, end: 3 }] }]);
    expect(await ids('genuine')).toEqual(['a']);
    expect(await ids('segfault undone invisible recap')).toEqual([]);
  });

  test('tool output, for as long as it is turned on', async () => {
    const { ctx, ids } = homeWith([{ ...chat('a'), messages }]);
    await updateIndex(ctx, { toolOutput: true });
    expect(await ids('segfault')).toEqual(['a']);
    await updateIndex(ctx, { toolOutput: false });
    expect(await ids('segfault')).toEqual([]);
  });

  test('single messages can be found with their neighbours and outcomes', async () => {
    const refused = memoryCall(
      { action: 'add', target: 'memory', content: 'Gate code is 12' },
      { success: false, error: 'full' },
    );
    const { ctx } = homeWith([
      {
        ...chat('a'),
        messages: [...turns('Keep the gate code'), ...refused, ...turns('ok', 'Noted, the gate.', 'bye', 'Noted.')],
      },
    ]);
    await updateIndex(ctx);
    const calls = await findMessages(ctx, { profile: 'default', roles: ['memory'], before: 1 });
    expect(calls.found).toMatchObject([
      { message: { toolCalls: [{ memory: { outcome: 'refused' } }] }, before: [{ id: 1 }] },
    ]);
    const claims = await findMessages(ctx, {
      profile: 'default',
      roles: ['assistant'],
      all: [['noted', '记住']],
      about: 'gate',
    });
    expect(claims.found.map(({ message }) => message.text)).toEqual(['Noted, the gate.']);
  });
});

test('a title counts as a hit only when nothing else matches, however many hits are asked for', async () => {
  const { search } = homeWith([{ ...chat('a', 'heron one', 'heron two'), title: 'Heron diary' }]);
  for (const hits of [1, 2, 3]) expect((await search('heron', { hits })).results).toMatchObject([{ hitCount: 2 }]);
  expect((await search('diary')).results).toMatchObject([{ hitCount: 1 }]);
});

test('an exclusion that the shell left unquoted is explained', async () => {
  const run = await homeWith([]).cli(['sessions', 'search', 'standup', '-cron']);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("'your words -cron'") });
});
