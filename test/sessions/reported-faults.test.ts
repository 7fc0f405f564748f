import fs from 'node:fs';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { resolveProfile } from '@/server/hermes/profiles';
import { exportSession } from '@/server/services/sessions/export-session';
import { listSessions } from '@/server/services/sessions/list-sessions';
import { listOpenChats, readOpenChats } from '@/server/services/sessions/open-chats';
import { readTranscript } from '@/server/services/sessions/read-transcript';
import { snapshot } from '../support/home';
import { chat, DAY, runSql, STARTED_AT, stateDbFile, turns } from '../support/state-db';
import { homeWith } from './support';

const profile = 'default';

// The numbers are issues and pull requests of NousResearch/hermes-agent, unless another project is named.
describe('faults that Hermes users have reported', () => {
  test('#11511: a Chinese substring is found', async () => {
    const { ids } = homeWith([chat('a', '服务重启以后配置丢失了怎么办'), chat('b', '今天天气不错')]);
    expect(await ids('配置丢失')).toEqual(['a']);
    expect(await ids('"后配置丢"')).toEqual(['a']);
  });

  test('#14829: a two-character word finds exactly what a substring scan finds', async () => {
    const texts = [
      '明早出发',
      '我打算明早去跑步',
      '说明早就写好了',
      '那就明早',
      '明天早上',
      '早明',
      '明，早',
      '明天见',
    ];
    const { found } = homeWith(texts.map((text, place) => chat(`s${place}`, text)));
    expect(await found('明早')).toEqual(texts.flatMap((text, place) => (text.includes('明早') ? [`s${place}`] : [])));
  });

  test('#54242: Latin text that touches CJK is found', async () => {
    const { ids } = homeWith([chat('a', '升级nginx反向代理的步骤'), chat('b', '代理商打来电话')]);
    expect(await ids('nginx')).toEqual(['a']);
    expect((await ids('nginx 反向代理 升级'))[0]).toBe('a');
  });

  test('#88030: a word that is absent does not empty the result', async () => {
    const { ids } = homeWith([chat('a', 'The plumber prefers visits on Monday'), chat('b', 'I like Monday')]);
    expect((await ids('when does the plumber like his visit'))[0]).toBe('a');
  });

  test('#38442: one busy recent session does not crowd out an old one', async () => {
    const busy = {
      ...chat('new', ...Array.from({ length: 400 }, (_, n) => `第${n}次同步完成`)),
      startedAt: STARTED_AT + 90 * DAY,
    };
    const { found } = homeWith([chat('old', '很久以前提到过一次同步的事情，后来就没再说'), busy]);
    expect(await found('同步')).toEqual(['new', 'old']);
  });

  test('#85756: each session of a /new chain is a result of its own', async () => {
    const link = (parentId: string) => ({ parentId, modelConfig: { _reset_from: parentId } });
    const { ids, found } = homeWith([
      { ...chat('one', '买菜清单'), endReason: 'session_reset' },
      { ...chat('two', '护照放在抽屉里', '清单已更新'), ...link('one'), endReason: 'session_reset' },
      { ...chat('three', '新的清单'), ...link('two') },
    ]);
    expect(await ids('护照')).toEqual(['two']);
    expect(await found('清单')).toEqual(['one', 'three', 'two']);
  });

  test('#86366: a message that compaction repeated is shown and counted once', async () => {
    const row = { role: 'user', content: 'Where is the fuse box?', timestamp: STARTED_AT };
    const { ctx, search } = homeWith([
      { ...chat('a'), messages: [{ ...row, compacted: true }, { ...row, compacted: true }, row] },
    ]);
    expect((await search('fuse')).results).toMatchObject([{ hitCount: 1, hits: [{ messageId: 3 }] }]);
    const { messages } = await readTranscript(ctx, { profile, id: 'a' });
    expect(messages).toMatchObject([{ id: 3, compacted: false, copies: [1, 2] }]);
  });

  test('#119933: an export keeps the compacted turns', async () => {
    const texts = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth'];
    const home = homeWith([chat('a', ...texts)]);
    runSql(home, 'UPDATE messages SET active = 0, compacted = 1 WHERE id <= 4');
    const { content } = await exportSession(home.ctx, { profile, id: 'a', format: 'jsonl' });
    expect(JSON.parse(content).messages.map((message) => message.content)).toEqual(texts);
    const markdown = await exportSession(home.ctx, { profile, id: 'a', format: 'markdown' });
    for (const text of texts) expect(markdown.content).toContain(`\n    ${text}\n`);
  });

  test('#69672: the text of a multimodal message is indexed, and its image is not', async () => {
    const parts = [
      { type: 'text', text: '这张发票 is blurry' },
      { type: 'image_url', image_url: { url: `data:image/png;base64,${'iVBORw0K'.repeat(50_000)}` } },
    ];
    const { ids, ctx, dataDirectory } = homeWith([chat('a', `\0json:${JSON.stringify(parts)}`)]);
    expect([await ids('发票'), await ids('blurry')]).toEqual([['a'], ['a']]);
    expect([await ids('base64'), await ids('iVBOR*'), await ids('image_url')]).toEqual([[], [], []]);
    expect(Object.values(snapshot(dataDirectory)).join()).not.toMatch(/ivbor/i);
    expect((await readTranscript(ctx, { profile, id: 'a' })).messages).toMatchObject([
      { text: '这张发票 is blurry', images: 1 },
    ]);
  });

  test('#102399: one bad cell shows as unknown and spoils no list', async () => {
    const home = homeWith([chat('a', 'lantern'), { ...chat('b', 'lantern'), parentId: 'gone' }, chat('c', 'lantern')]);
    runSql(
      home,
      `UPDATE sessions SET started_at = 'yesterday', message_count = 'many' WHERE id = 'a';
       UPDATE sessions SET model_config = '{oops', ended_at = 9e99, title = x'ff00' WHERE id = 'b';
       UPDATE messages SET timestamp = 'soon', tool_calls = '[{' WHERE session_id = 'c'`,
    );
    const { api } = await home.serve();
    const { status, body } = await api('GET', '/sessions');
    expect([status, body.total]).toEqual([200, 3]);
    expect(body.sessions.find((session) => session.sessionId === 'a').startedAt).toBeNull();
    expect(await home.found('lantern')).toEqual(['a', 'b', 'c']);
    expect((await api('GET', '/profiles/default/sessions/c/transcript')).body.messages).toMatchObject([{ at: null }]);
  });

  test('#109450: a prompt cut inside a character is read with a replacement character', async () => {
    const home = homeWith([{ ...chat('a', 'hello'), route: true }]);
    runSql(home, "UPDATE sessions SET system_prompt = CAST(x'6869e29c' AS TEXT)");
    expect((await readOpenChats(home.ctx, resolveProfile(home.ctx.home))).chats[0].prompt).toBe('hi\ufffd');
    expect((await listSessions(home.ctx, {})).total).toBe(1);
  });

  test('#80037: a file of the first schema opens', async () => {
    const home = homeWith([]);
    runSql(
      home,
      `CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, model TEXT, model_config TEXT, system_prompt TEXT,
         parent_session_id TEXT, started_at REAL, ended_at REAL, end_reason TEXT, message_count INTEGER);
       CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, tool_call_id TEXT,
         tool_calls TEXT, tool_name TEXT, timestamp REAL);
       INSERT INTO sessions (id, source, started_at, system_prompt) VALUES ('a', 'telegram', ${STARTED_AT}, 'old prompt');
       INSERT INTO messages (session_id, role, content, timestamp) VALUES ('a', 'user', 'antique clock', ${STARTED_AT})`,
    );
    home.write('sessions/sessions.json', JSON.stringify({ _note: { session_id: 'x' }, key: { session_id: 'a' } }));
    expect(await home.ids('antique')).toEqual(['a']);
    expect((await listSessions(home.ctx, {})).sessions).toMatchObject([{ title: null, preview: 'antique clock' }]);
    expect((await listOpenChats(home.ctx, { profile })).chats).toMatchObject([{ sessionId: 'a', promptKnown: true }]);
  });

  test('#116510: columns that we do not know are never selected', async () => {
    const home = homeWith([chat('a', 'modern clock')]);
    runSql(
      home,
      `ALTER TABLE messages ADD display_identity BLOB DEFAULT x'00ff';
       ALTER TABLE sessions ADD created_source TEXT DEFAULT 'desktop'; UPDATE sessions SET source = 'local'`,
    );
    expect((await home.search('modern')).results).toMatchObject([{ source: 'desktop' }]);
    expect(JSON.stringify(await readTranscript(home.ctx, { profile, id: 'a' }))).not.toContain('identity');
  });

  test('hermes-webui #7554: starting and stopping the server leaves a live log alone', async () => {
    const home = homeWith([chat('a', 'before')]);
    const writer = new Sqlite(stateDbFile(home));
    home.onRemove(() => writer.close());
    writer.pragma('journal_mode = WAL');
    const insert = writer.prepare(
      "INSERT INTO messages (session_id, role, content, timestamp) VALUES ('a', 'user', ?, 1e9)",
    );
    insert.run('meanwhile');
    const inodes = () => ['-wal', '-shm'].map((suffix) => fs.statSync(stateDbFile(home) + suffix).ino);
    const before = inodes();

    const server = await home.serve();
    await expect.poll(async () => (await server.api('GET', '/search?q=meanwhile')).body.results).toHaveLength(1);
    await server.stop();
    expect(inodes()).toEqual(before);
    insert.run('afterwards');
    expect((await home.cli(['sessions', 'search', 'afterwards', '--json'])).json().results).toHaveLength(1);
  });

  test("hermes-studio #2542: short Chinese is ranked without Hermes's extension, even where its table exists", async () => {
    const home = homeWith([
      chat('passing', `顺便一提天气，${'别的话题很长。'.repeat(20)}`),
      { ...chat('about'), messages: turns('天气如何', '天气很好') },
    ]);
    const database = new Sqlite(stateDbFile(home)).unsafeMode();
    database.exec(`PRAGMA writable_schema = ON; INSERT INTO sqlite_master VALUES ('table', 'messages_fts_cjk', 'messages_fts_cjk', 0,
      'CREATE VIRTUAL TABLE messages_fts_cjk USING fts5(content, tokenize=''cjk_unicode61'')')`);
    database.close();
    expect(await home.ids('天气')).toEqual(['about', 'passing']);
  });
});
