import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { withLock } from '@/server/system/lock';
import { MEMORY, snapshot, store, testHome, USER } from '@/test/support/home';
import { listHistory } from './history/list-history';
import { undoChange } from './history/undo-change';
import { resolveProfile } from '@/server/hermes/profiles';
import { readOverview } from '../home/read-overview';
import { applyToolPayload } from './apply-operations';
import { readMemory } from './read-memory';
import { previewRepair, repairMemory } from './repair-memory';
import { writeStore } from './write-store';

const STORE = { profile: 'default', target: 'memory' };
const apply = (ctx, call) => applyToolPayload(ctx, 'default', { target: 'memory', ...call });
const add = (ctx, content) => apply(ctx, { action: 'add', content });
const isRoot = process.getuid() === 0;

describe('saving', () => {
  it('keeps what the agent added after the page was loaded', async () => {
    const { ctx, write, read } = testHome({ [MEMORY]: store('first', 'second') });
    const [, { text }] = readMemory(ctx, STORE).entries;
    write(MEMORY, store('from the agent', 'first', 'second'));
    await apply(ctx, { action: 'remove', matched_entry: text });
    expect(read(MEMORY)).toBe(store('from the agent', 'first'));
  });

  it('keeps what an editor saved, with no lock, in the middle of our write', async () => {
    const { ctx, write, read } = testHome({ [MEMORY]: 'first' });
    let calls = 0;
    const change = (state) => {
      if (calls++ === 0) write(MEMORY, store('first', 'from an editor'));
      return { entries: [...state.entries(), 'ours'] };
    };
    await writeStore(ctx, { profile: resolveProfile(ctx.home), target: 'memory', cause: 'edit', change });
    expect(read(MEMORY)).toBe(store('first', 'from an editor', 'ours'));
  });

  it('accepts a BOM, CRLF and blank lines, and writes the canonical form with no backup', async () => {
    const { ctx, read, at } = testHome({ [MEMORY]: '\ufeffa\r\n\r\n§\r\n\r\nb\r\n§\r\nc\r\n' });
    await apply(ctx, { action: 'remove', old_text: 'b' });
    expect(read(MEMORY)).toBe('a\n§\nc');
    expect(fs.readdirSync(at('memories'))).toEqual(['MEMORY.md', 'MEMORY.md.lock']);
  });

  it('writes nothing when an operation names a target that the payload does not', async () => {
    const { ctx, home } = testHome();
    const result = await applyToolPayload(ctx, 'default', {
      operations: [{ action: 'add', target: 'user', content: 'x' }],
    });
    expect(result.code).toBe('invalid_args');
    expect(snapshot(home)).toEqual({});
  });

  it('keeps the mode, and makes a new file owner-only', async () => {
    const { ctx, at } = testHome({ [MEMORY]: 'a' });
    fs.chmodSync(at(MEMORY), 0o660);
    await add(ctx, 'b');
    await apply(ctx, { target: 'user', action: 'add', content: 'c' });
    expect([MEMORY, USER].map((file) => fs.statSync(at(file)).mode & 0o777)).toEqual([0o660, 0o600]);
  });

  it.runIf(isRoot)('leaves the files with their owner when run as root', async () => {
    const { ctx, at } = testHome({ [MEMORY]: 'a' });
    for (const name of ['memories', MEMORY]) fs.chownSync(at(name), 4242, 4343);
    await add(ctx, 'b');
    await apply(ctx, { target: 'user', action: 'add', content: 'c' });
    for (const name of [MEMORY, `${MEMORY}.lock`, USER])
      expect(fs.statSync(at(name))).toMatchObject({ uid: 4242, gid: 4343 });
  });

  it('writes through a symlink, even one whose file does not exist yet', async () => {
    const { ctx, at, read } = testHome({ '../vault/notes.md': 'a', 'memories/.keep': '' });
    fs.symlinkSync('../../vault/notes.md', at(MEMORY));
    fs.symlinkSync('../../vault/me.md', at(USER));
    await add(ctx, 'b');
    await apply(ctx, { target: 'user', action: 'add', content: 'c' });
    expect([read('../vault/notes.md'), read('../vault/me.md')]).toEqual([store('a', 'b'), 'c']);
    expect([MEMORY, USER].map((file) => fs.lstatSync(at(file)).isSymbolicLink())).toEqual([true, true]);
  });

  it('loses none of many writes at once', async () => {
    const { ctx } = testHome();
    await Promise.all(Array.from({ length: 30 }, (_, index) => add(ctx, `note ${index}`)));
    expect(readMemory(ctx, STORE).entries).toHaveLength(30);
  });
});

describe('what stops a write changes nothing', () => {
  it.each([
    ['broken YAML', { 'config.yaml': 'memory: [' }, 'config_invalid'],
    ['a huge file', { [MEMORY]: 'x\n§\n'.repeat(600_000) }, 'too_large'],
    ['a folder in place of the file', { [`${MEMORY}/inside`]: '' }, 'io_error'],
  ])('%s', async (_name, files, code) => {
    const { ctx, home } = testHome({ [`${MEMORY}.lock`]: '', ...files });
    const before = snapshot(home);
    await expect(add(ctx, 'b')).rejects.toMatchObject({ code });
    expect(snapshot(home)).toEqual(before);
  });

  it('a lock that stays held', async () => {
    const { ctx, at, read } = testHome({ [MEMORY]: 'a' });
    await withLock(at(`${MEMORY}.lock`), async () => {
      await expect(add(ctx, 'b')).rejects.toMatchObject({
        code: 'lock_timeout',
        message: expect.stringContaining('5 s'),
      });
      expect(readMemory(ctx, STORE).used).toBe(1);
    });
    expect(read(MEMORY)).toBe('a');
  });

  it('a read-only folder', async () => {
    const { ctx, at, read, root } = testHome({ [MEMORY]: 'a' });
    await add(ctx, 'b');
    fs.chmodSync(root, 0o755);
    for (const file of [MEMORY, `${MEMORY}.lock`]) fs.chmodSync(at(file), 0o666);
    fs.chmodSync(at('memories'), 0o555);
    // Root ignores modes, so it steps down for the one call.
    if (isRoot) process.seteuid(65_534);
    const outcome = await add(ctx, 'c').catch((error) => error);
    if (isRoot) process.seteuid(0);
    fs.chmodSync(at('memories'), 0o755);
    expect(outcome).toMatchObject({ code: 'permission_denied', message: expect.stringContaining('read-only') });
    expect(read(MEMORY)).toBe(store('a', 'b'));
  });
});

describe('looking', () => {
  it('changes nothing in the home, and a plain read opens no database', async () => {
    const { ctx, home, dataDirectory } = testHome({ [MEMORY]: 'a\r\n', 'profiles/work/.env': '' });
    const before = snapshot(home);
    readMemory(ctx, STORE);
    expect(fs.existsSync(dataDirectory)).toBe(false);
    await listHistory(ctx, { profile: 'work', limit: 10 });
    await listHistory(ctx, { profile: 'default', limit: 10 });
    await readOverview(ctx);
    expect(snapshot(home)).toEqual(before);
    expect(fs.statSync(dataDirectory).mode & 0o777).toBe(0o700);
  });
});

describe('a file that is not UTF-8', () => {
  const text = '喜欢绿茶\r\n§\r\nLives here';
  const gbk = (hex) => Buffer.from(hex, 'hex');
  const tea = gbk('cfb2bbb6c2ccb2e8');

  it.each([
    ['UTF-16 LE', Buffer.from(`\ufeff${text}`, 'utf16le'), ['喜欢绿茶', 'Lives here']],
    ['UTF-16 BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16(), ['喜欢绿茶', 'Lives here']],
    ['UTF-16 LE', Buffer.from('no mark at all', 'utf16le'), ['no mark at all']],
    ['GBK', Buffer.concat([tea, gbk('0d0aa1ec0d0a'), Buffer.from('Lives here')]), ['喜欢绿茶', 'Lives here']],
    ['GBK', Buffer.concat([Buffer.from('住在成都\n§\n'), tea]), ['住在成都', '喜欢绿茶']],
    ['WINDOWS-1252', Buffer.from('café\n§\n\x93naïve\x94 \x97 5 \x80', 'latin1'), ['café', '“naïve” — 5 €']],
    ['damaged UTF-8', Buffer.from('住在成都').subarray(0, -1), ['住在成\ufffd']],
  ])('in %s is refused by name, converts after a preview, and can be put back', async (encoding, bytes, entries) => {
    const { ctx, at, read } = testHome({ [MEMORY]: bytes });
    expect(() => readMemory(ctx, STORE)).toThrow(encoding);
    expect(await add(ctx, 'x')).toMatchObject({ code: 'read_failed', error: expect.stringContaining(encoding) });
    const plan = previewRepair(ctx, STORE);
    expect(plan.entries).toEqual(entries);
    expect(fs.readFileSync(at(MEMORY))).toEqual(bytes);

    await repairMemory(ctx, { ...STORE, hash: plan.hash });
    expect(read(MEMORY)).toBe(store(...entries));
    await undoChange(ctx, { profile: 'default' });
    expect(fs.readFileSync(at(MEMORY))).toEqual(bytes);
  });
});

describe('free text longer than the limit', () => {
  const sections = Array.from({ length: 12 }, (_, index) => `## Topic ${index}\n${'A fact. '.repeat(30).trim()}`);

  it('is recorded and never replaced', async () => {
    const text = `${store('kept', 'last entry')}\n${'Appended by another tool. '.repeat(120)}`;
    const { ctx, read } = testHome({ [MEMORY]: text });
    const result = await apply(ctx, { action: 'replace', old_text: 'last entry', content: 'short' });
    expect(result).toMatchObject({ code: 'drift', error: expect.stringContaining('Split it') });
    expect(read(MEMORY)).toBe(text);
    const { content } = await (await ctx.db()).revision.findFirst();
    expect(Buffer.from(content).toString()).toBe(text);
  });

  it('is diagnosed, split at its headings, and can then be shrunk', async () => {
    const { ctx, read } = testHome({ [MEMORY]: sections.join('\n\n') });
    expect(readMemory(ctx, STORE).problem.code).toBe('drift');
    await repairMemory(ctx, { ...STORE, hash: previewRepair(ctx, STORE).hash });
    expect(read(MEMORY)).toBe(store(...sections));
    expect((await apply(ctx, { action: 'replace', old_text: 'Topic 3', content: 'Short.' })).success).toBe(true);
  });

  it('is not split if it changed after the preview', async () => {
    const { ctx, write } = testHome({ [MEMORY]: sections.join('\n\n') });
    const { hash } = previewRepair(ctx, STORE);
    write(MEMORY, sections.join('\n'));
    await expect(repairMemory(ctx, { ...STORE, hash })).rejects.toMatchObject({ code: 'file_changed' });
  });
});
