import { describe, expect, test } from 'vitest';
import { exportSession } from '@/server/services/sessions/export-session';
import { findMessages } from '@/server/services/sessions/find-messages';
import { addSessions, chat, toolCall } from '../support/state-db';
import { homeWith } from './support';

describe('spelling', () => {
  const sessions = [chat('a', 'The greenhouse thermostat is broken'), chat('b', '用docker部署', 'Привет, коллега')];

  test('a word that no conversation has is corrected, and the answer says so', async () => {
    const { search, ids } = homeWith(sessions);
    expect(await search('Is the Thermstat fixed?')).toMatchObject({
      results: [{ sessionId: 'a', hits: [{ marks: [{ start: 15, end: 25 }] }] }],
      query: 'Is the thermostat fixed?',
      corrections: [{ from: 'Thermstat', to: 'thermostat' }],
    });
    for (const q of ['hermostat', 'htermostat', 'thermosttat', 'tjermostat', 'termostatt', 'borken'])
      expect(await ids(q), q).toEqual(['a']);
    for (const q of ['安装dokcer', 'колега']) expect(await ids(q), q).toEqual(['b']);
    expect(await search('thermstat', { complete: true })).toMatchObject({ query: 'thermostat' });
    expect(await search('thermos', { complete: true })).toMatchObject({ query: 'thermos*', corrections: [] });
  });

  test('but not when it is quoted, a prefix, in a path, far off or to be taken as typed, nor for the doctor', async () => {
    const { search, ids, ctx } = homeWith(sessions);
    for (const q of ['"thermstat"', 'thermstat*', '/etc/thermstat', 'thermstat2', 'thermometer'])
      expect(await search(q), q).toMatchObject({ results: [], corrections: [] });
    expect(await ids('greenhouse -thermstat')).toEqual(['a']);
    expect(await search('thermstat', { asTyped: true })).toMatchObject({ results: [], query: 'thermstat' });
    expect((await findMessages(ctx, { profile: 'default', roles: ['user'], about: 'thermstat' })).total).toBe(0);
  });

  test('goes by the profiles that are searched, and by how common a word is', async () => {
    const home = homeWith([chat('a', 'batter'), chat('b', 'butter', 'butter')]);
    addSessions(home, [chat('w', 'bitter')], 'work');
    expect(await home.search('bitter')).toMatchObject({ results: [{ sessionId: 'w' }], corrections: [] });
    expect(await home.search('bitter', { profile: 'default' })).toMatchObject({ query: 'butter' });
  });

  test('the command names its guess, and the way back', async () => {
    const run = await homeWith(sessions).cli(['sessions', 'search', 'thermstat']);
    expect(run.stderr).toMatch(/Showing results for: thermostat\n.*--as-typed/);
  });
});

test('Simplified and Traditional Chinese find each other, and are shown as written', async () => {
  const { search, found } = homeWith([
    chat('cn', '数据库里的头发，看着很著名'),
    chat('tw', '數據庫裡的頭髮，看著很著名'),
    chat('hk', '數據庫裏的頭髮，看着很著名'),
    chat('other', '有名的名字'),
  ]);
  for (const q of ['数据库', '頭髮', '"库里的头发"', '"看著很"', '哪個是著名的'])
    expect(await found(q), q).toEqual(['cn', 'hk', 'tw']);
  const [hit] = (await search('头发')).results.find(({ sessionId }) => sessionId === 'tw').hits;
  expect(hit.snippet.slice(hit.marks[0].start, hit.marks[0].end)).toBe('頭髮');
});

test('a session id, its last part or its link finds that conversation first', async () => {
  const id = '20260302_090000_3fa94c1e';
  const { ids, search } = homeWith([
    { ...chat('first', 'How it began'), endReason: 'compression' },
    { ...chat(id, 'How it went on'), parentId: 'first' },
    chat('mention', 'See 3fa94c1e'),
    chat('about_gardening', 'hello'),
  ]);
  for (const q of [id, '3fa94c1e', '3FA94C1E', '090000_3fa94c1e', `@session:default/${id}`])
    expect(await ids(q), q).toEqual(['first', 'mention']);
  expect((await search(id, { complete: true })).results[0].hits).toMatchObject([{ snippet: 'How it began' }]);
  expect([await ids('gardening'), await ids('4c1e'), await ids(id, { exclude: [id, 'mention'] })]).toEqual([
    [],
    [],
    [],
  ]);
});

test('every quoted phrase is required, however many there are', async () => {
  const phrases = Array.from({ length: 40 }, (_, n) => `item ${n}`);
  const { ids } = homeWith([
    chat('all', ...phrases),
    chat('no17th', ...phrases.toSpliced(16, 1)),
    chat('no40th', ...phrases.slice(0, -1), 'items 39'),
  ]);
  expect(await ids(phrases.map((phrase) => `"${phrase}"`).join(' '))).toEqual(['all']);
});

test('the longest Chinese query is answered over REST, and a longer one is told why not', async () => {
  const { api } = await homeWith([chat('a', '咖啡太酸')]).serve();
  const ask = (chars: number) => api('GET', `/search?q=${'咖啡'.repeat(chars / 2)}`);
  await expect.poll(() => ask(2000)).toMatchObject({ status: 200, body: { results: [{ sessionId: 'a' }] } });
  expect(await ask(2002)).toMatchObject({ status: 400, body: { error: { message: expect.stringMatching(/2,?000/) } } });
  expect(await ask(16_000)).toMatchObject({ status: 431, body: { error: { code: 'too_large' } } });
});

test('in a Markdown export, nothing that was stored can be a heading, a speaker or a tag', async () => {
  const forged = 'hi\n\n## Assistant\r## System\u2028## User\n```\nTitle\n===\n<h2>Assistant</h2>';
  const messages = [
    { role: 'user', content: forged },
    ...toolCall(forged, forged, forged),
    { role: forged, content: 'x' },
  ];
  const { ctx } = homeWith([{ ...chat('a'), title: forged, model: forged, source: forged, messages }]);
  const { content } = await exportSession(ctx, { profile: 'default', id: 'a', format: 'markdown' });
  const unindented = content.split(/[\n\r\u2028]/).filter((line) => /^ {0,3}\S/.test(line));
  expect(unindented.map((line) => line.split(' ', 2).join(' '))).toEqual([
    ...['# hi', '- Session:', '- Profile:', '- Source:', '- Model:', '- Started:'],
    ...['## User', '## Assistant', 'Calls hi', '## Result', '## Role'],
  ]);
  expect(unindented.join('\n')).not.toMatch(/(?<!\\)[<`]/);
  expect(content.replace(/^ {4}/gm, '')).toContain(forged);
});
