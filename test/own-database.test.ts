import fs from 'node:fs';
import Sqlite from 'better-sqlite3';
import { describe, expect, it, vi } from 'vitest';
import { eraseText } from '@/server/services/erase/erase-text';
import { applyOperations } from '@/server/services/memory/apply-operations';
import { listHistory } from '@/server/services/memory/history/list-history';
import { approvePending } from '@/server/services/pending/approve-pending';
import { listPending } from '@/server/services/pending/list-pending';
import { readDatabaseStatus, setDatabaseAside } from '@/server/services/settings/own-database';
import { updateSettings } from '@/server/services/settings/update-settings';
import { databasePath } from '@/server/storage/data-directory';
import { MEMORY, store, testHome } from './support/home';
import { add, idOf, queueOf } from './support/pending';

const profile = 'default';
const OPERATIONS = '/profiles/default/memory/operations';
const HISTORY = '/profiles/default/history';
const GARBAGE = Buffer.alloc(8192, 'not a database');
const LARGE = 'x'.repeat(50_000);

const adding = (content) => ({ target: 'memory', action: 'add', content });
const save = (ctx, content) =>
  applyOperations(ctx, profile, { target: 'memory', batch: true, operations: [{ action: 'add', content }] });
const edits = ({ revisions }) =>
  revisions.filter(({ cause }) => cause === 'edit').map(({ changes }) => changes[0].after);
const editsIn = async (ctx) => edits(await listHistory(ctx, { profile, limit: 50 }));

function setUp(files = {}) {
  const home = testHome({ [MEMORY]: 'a', ...files });
  return { ...home, file: databasePath(home.dataDirectory) };
}

describe('while the server runs', () => {
  it('says that the database or its whole folder was deleted, and shares a new one with commands', async () => {
    const { serve, cli, file, dataDirectory, read } = setUp();
    const { api } = await serve();
    await api('POST', OPERATIONS, adding('b'));
    expect((await api('GET', '/database')).body).toEqual({ path: file });

    fs.rmSync(file);
    await cli(['memory', 'add', 'c']);
    await api('POST', OPERATIONS, adding('d'));
    expect((await api('GET', '/database')).body).toEqual({ path: file, replacedAt: expect.any(String) });
    expect(edits((await api('GET', HISTORY)).body)).toEqual(['d', 'c']);

    fs.rmSync(dataDirectory, { recursive: true });
    await api('POST', OPERATIONS, adding('e'));
    expect(edits((await cli(['memory', 'history', '--json'])).json())).toEqual(['e']);
    expect(read(MEMORY)).toBe(store('a', 'b', 'c', 'd', 'e'));
  });

  it('names a damaged database, still reads memory, and keeps the file that it sets aside', async () => {
    const { serve, cli, ctx, file, read } = setUp();
    await save(ctx, 'b');
    await ctx.close();
    const { api } = await serve();
    expect((await api('POST', '/database/set-aside')).body.error.code).toBe('nothing_to_repair');

    fs.writeFileSync(file, GARBAGE);
    const error = { code: 'data_unreadable', message: expect.stringContaining(file) };
    expect((await api('POST', OPERATIONS, adding('c'))).body).toMatchObject({ error });
    expect((await cli(['memory', 'add', 'c', '--json'])).json()).toMatchObject({ error });
    expect((await api('GET', '/database')).body).toMatchObject({ damage: error });
    expect((await api('GET', '/profiles/default/memory/memory')).body.entries).toHaveLength(2);

    const { path } = (await api('POST', '/database/set-aside')).body;
    expect(fs.readFileSync(path)).toEqual(GARBAGE);
    await api('POST', OPERATIONS, adding('d'));
    expect([edits((await api('GET', HISTORY)).body), read(MEMORY)]).toEqual([['d'], store('a', 'b', 'd')]);
    expect((await api('GET', '/database')).body.damage).toBeUndefined();
  });

  it('answers data_busy once it has waited in vain, and then carries on', async () => {
    const { serve, file, read } = setUp();
    const { api } = await serve();
    await api('GET', HISTORY);
    const other = new Sqlite(file).exec('BEGIN IMMEDIATE');
    const refused = await api('POST', OPERATIONS, adding('b'));
    other.close();
    expect(refused).toMatchObject({ status: 503, body: { error: { code: 'data_busy' } } });
    await api('POST', OPERATIONS, adding('c'));
    expect(read(MEMORY)).toBe(store('a', 'c'));
  });
});

it('tells an erase of a file that was set aside with the text in it', async () => {
  const { ctx, file } = setUp();
  await save(ctx, 'b');
  await ctx.close();
  fs.writeFileSync(file, Buffer.concat([GARBAGE, Buffer.from('hunter2')]));
  const { path } = await setDatabaseAside(ctx);
  expect((await eraseText(ctx, { text: 'hunter2', dryRun: false })).holders).toMatchObject([{ location: path }]);
});

it('leaves a database that was moved away whole, and takes it back', async () => {
  const { ctx, file } = setUp();
  const said = vi.spyOn(console, 'error').mockReturnValue();
  await save(ctx, 'b');
  fs.renameSync(file, `${file}.kept`);
  await save(ctx, 'c');
  expect(await editsIn(ctx)).toEqual(['c']);
  fs.renameSync(`${file}.kept`, file);
  expect(await editsIn(ctx)).toEqual(['b']);
  expect(said).toHaveBeenCalledWith(expect.stringContaining(file));
  said.mockRestore();
});

it('notices damage beyond the header, and that it was mended in place', async () => {
  const { ctx, file } = setUp();
  await save(ctx, 'b');
  await (
    await ctx.db()
  ).$queryRaw`PRAGMA wal_checkpoint(TRUNCATE)`;
  const sound = fs.readFileSync(file);
  fs.writeFileSync(file, Buffer.from(sound).fill('?', 4096));
  await expect(save(ctx, 'c')).rejects.toMatchObject({ code: 'data_unreadable' });
  fs.writeFileSync(file, sound);
  expect([await readDatabaseStatus(ctx), await editsIn(ctx)]).toEqual([{ path: file }, ['b']]);
  await expect(setDatabaseAside(ctx)).rejects.toMatchObject({ code: 'nothing_to_repair' });
});

describe.each([
  ['a save', (ctx) => save(ctx, LARGE)],
  ['an approval', (ctx) => approvePending(ctx, { profile, id: idOf(1) })],
  ['a setting', (ctx) => updateSettings(ctx, { profile, values: { memoryApproval: true } })],
])('%s', (_name, act) => {
  const files = { 'config.yaml': `memory: {memory_char_limit: 100000}\n# ${LARGE}\n`, ...queueOf(add(LARGE)) };

  async function fill(database) {
    await database.$queryRaw`PRAGMA max_page_count = 1`;
    return () => database.$queryRaw`PRAGMA max_page_count = 1000000`;
  }

  async function occupy(database, file) {
    await database.$queryRaw`PRAGMA busy_timeout = 0`;
    const other = new Sqlite(file).exec('BEGIN IMMEDIATE');
    return () => other.close();
  }

  it.each([
    ['disk_full', fill],
    ['data_busy', occupy],
  ])('that meets %s says so without quoting the text, changes nothing, and works later', async (code, obstruct) => {
    const { ctx, file, read } = setUp(files);
    const stateOf = async () => [read(MEMORY), read('config.yaml'), (await listPending(ctx, { profile })).items.length];
    await editsIn(ctx);
    const before = await stateOf();
    const clear = await obstruct(await ctx.db(), file);
    await expect(act(ctx)).rejects.toMatchObject({ code, message: expect.not.stringContaining('xxx') });
    await clear();
    expect(await stateOf()).toEqual(before);
    await act(ctx);
    expect(await stateOf()).not.toEqual(before);
  });
});
