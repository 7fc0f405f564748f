import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { MEMORY, snapshot, store, testHome, USER } from '@/test/support/home';
import { add, staged } from '@/test/support/pending';
import { eraseText } from '../../erase/erase-text';
import { approvePending } from '../../pending/approve-pending';
import { applyToolPayload } from '../apply-operations';
import { listHistory } from './list-history';
import { restoreRevision, showRevision } from './restore-revision';
import { undoChange } from './undo-change';

const profile = 'default';
const apply = (ctx, action, content, old_text) =>
  applyToolPayload(ctx, profile, { target: 'memory', action, content, old_text });
const history = async (ctx, options) =>
  (await listHistory(ctx, { profile, target: 'memory', limit: 50, ...options })).revisions;

describe('history', () => {
  it('records each state with who made it and what changed', async () => {
    const { ctx, write } = testHome({ [MEMORY]: 'The port is 80' });
    await apply(ctx, 'patch', '81', '80');
    write(MEMORY, store('The port is 81', 'from Hermes'));
    await apply({ ...ctx, actor: { kind: 'agent', name: 'scribe' } }, 'add', 'from our agent');
    await apply(ctx, 'add', 'from our agent');
    expect(await history(ctx)).toMatchObject([
      { actor: { kind: 'agent', name: 'scribe' }, changes: [{ after: 'from our agent' }] },
      { actor: { kind: 'outside' }, changes: [{ after: 'from Hermes' }] },
      { actor: { kind: 'owner' }, changes: [{ before: 'The port is 80', after: 'The port is 81' }] },
      { cause: 'baseline', entryCount: 1 },
    ]);
  });

  it('names who proposed a write that the owner approved', async () => {
    const { ctx, cli } = testHome(staged('0000000a', add('Likes tea'), { origin: 'agent:scribe' }));
    await approvePending(ctx, { profile, id: '0000000a' });
    expect((await history(ctx))[0]).toMatchObject({ actor: { kind: 'owner' }, proposedBy: 'agent:scribe' });
    expect((await cli(['memory', 'history'])).stdout).toContain('approval by owner, proposed by agent scribe');
  });

  it('comes in pages', async () => {
    const { ctx } = testHome();
    for (const text of ['a', 'b', 'c']) await apply(ctx, 'add', text);
    const first = await listHistory(ctx, { profile, target: 'memory', limit: 2 });
    const rest = await listHistory(ctx, { profile, target: 'memory', limit: 2, cursor: first.nextCursor });
    expect([...first.revisions, ...rest.revisions].map(({ entryCount }) => entryCount)).toEqual([3, 2, 1, 0]);
    expect(rest.nextCursor).toBeUndefined();
  });

  it('keeps one profile’s revisions from another', async () => {
    const { ctx } = testHome({ 'profiles/work/.env': '' });
    const { revision } = await apply(ctx, 'add', 'a');
    await expect(restoreRevision(ctx, { profile: 'work', id: revision })).rejects.toMatchObject({
      code: 'revision_not_found',
    });
  });
});

describe('undo', () => {
  it('takes back one change and keeps a later one that we had not yet seen', async () => {
    const { ctx, write, read } = testHome({ [MEMORY]: store('a', 'b', 'c') });
    const { revision } = await apply(ctx, 'remove', undefined, 'b');
    write(MEMORY, store('a', 'c', 'later'));
    await undoChange(ctx, { profile, id: revision });
    expect(read(MEMORY)).toBe(store('a', 'b', 'c', 'later'));
  });

  it('steps further back each time, until there is nothing left', async () => {
    const { ctx, read } = testHome({ [MEMORY]: 'a' });
    for (const text of ['b', 'c']) await apply(ctx, 'add', text);
    await undoChange(ctx, { profile });
    await undoChange(ctx, { profile });
    expect(read(MEMORY)).toBe('a');
    await expect(undoChange(ctx, { profile })).rejects.toMatchObject({ code: 'nothing_to_undo' });
  });

  it('brings back a file that someone deleted', async () => {
    const { ctx, at, read } = testHome({ [MEMORY]: store('a', 'b') });
    await history(ctx);
    fs.rmSync(at('memories'), { recursive: true });
    await undoChange(ctx, { profile });
    expect(read(MEMORY)).toBe(store('a', 'b'));
  });

  it('goes over the limit only when forced', async () => {
    const { ctx, read } = testHome({ [MEMORY]: 'aaaaaaaa', 'config.yaml': 'memory: {memory_char_limit: 10}' });
    const { revision: id } = await apply(ctx, 'remove', undefined, 'aaa');
    await apply(ctx, 'add', 'bbbbbbbb');
    await expect(undoChange(ctx, { profile, id })).rejects.toMatchObject({ code: 'over_budget', details: { over: 9 } });
    await undoChange(ctx, { profile, id, force: true });
    expect(read(MEMORY)).toBe(store('aaaaaaaa', 'bbbbbbbb'));
  });
});

describe('restore', () => {
  it('previews, puts back a whole state, and can itself be undone', async () => {
    const { ctx, write, read } = testHome({ [MEMORY]: store('one', 'two') });
    const [{ id }] = await history(ctx);
    write(MEMORY, 'three');
    expect((await showRevision(ctx, { profile, id })).restoreChanges).toEqual([
      { before: 'three' },
      { after: 'one' },
      { after: 'two' },
    ]);
    await restoreRevision(ctx, { profile, id });
    expect(read(MEMORY)).toBe(store('one', 'two'));
    await undoChange(ctx, { profile });
    expect(read(MEMORY)).toBe('three');
  });
});

describe('erasing', () => {
  const secret = 'sk-密钥-4f9a77c1e2';
  const filesHolding = (directory) =>
    Object.entries(snapshot(directory)).flatMap(([name, bytes]) =>
      ['utf8', 'utf16le'].some((encoding) => bytes.includes(Buffer.from(secret, encoding).toString('latin1')))
        ? [name]
        : [],
    );

  it('removes the bytes from our folder, while the database is open, and keeps the rest of history', async () => {
    const { ctx, dataDirectory } = testHome({ [USER]: Buffer.from(`\ufeffIn UTF-16: ${secret}`, 'utf16le') });
    await history(ctx);
    await apply(ctx, 'add', `The key is ${secret}.`);
    for (let index = 0; index < 20; index++) await apply(ctx, 'add', `Note ${index}`);
    await apply(ctx, 'remove', undefined, secret);

    expect(await eraseText(ctx, { text: secret, dryRun: true })).toMatchObject({ erased: 22 });
    expect(filesHolding(dataDirectory)).not.toEqual([]);
    await eraseText(ctx, { text: secret, dryRun: false });
    expect(filesHolding(dataDirectory)).toEqual([]);
    expect((await history(ctx))[0].changes).toEqual([{ before: 'The key is [erased].' }]);
  });

  it('says where Hermes still holds it, and does not record it again from there', async () => {
    const { ctx, dataDirectory, at, read } = testHome({ [MEMORY]: secret, [`${MEMORY}.bak.1700000000`]: secret });
    const { holders } = await eraseText(ctx, { text: secret, dryRun: false });
    expect(holders).toEqual([
      { kind: 'memory', profile, location: at(MEMORY) },
      { kind: 'backup', profile, location: at(`${MEMORY}.bak.1700000000`) },
    ]);
    await apply(ctx, 'add', 'Another note');
    expect(filesHolding(dataDirectory)).toEqual([]);
    await undoChange(ctx, { profile });
    expect(read(MEMORY)).toBe(secret);
  });
});
