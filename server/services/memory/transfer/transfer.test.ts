import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseEntries } from '@/server/rules/memory/entries';
import { targetOfFile } from '@/server/rules/targets';
import { fileText } from '@/test/support/arbitraries';
import { MEMORY, store, testHome, USER } from '@/test/support/home';
import { exportMemory } from './export-memory';
import { importMemory } from './import-memory';
import { parseImport } from './parse-import';
import { transferEntries } from './transfer-entries';

const WORK = `profiles/work/${MEMORY}`;
const toWork = {
  profile: 'default',
  target: 'memory',
  toProfile: 'work',
  toTarget: 'memory',
  entries: ['tea'],
  move: true,
};

describe('copying and moving', () => {
  it('copies to another target, and moves to another profile', async () => {
    const { ctx, read } = testHome({ [MEMORY]: store('Likes tea', 'b'), 'profiles/work/.env': '' });
    await transferEntries(ctx, { ...toWork, toProfile: 'default', toTarget: 'user', move: false });
    expect(await transferEntries(ctx, toWork)).toMatchObject({ entries: ['Likes tea'], added: 1, removed: 1 });
    expect([read(MEMORY), read(USER), read(WORK)]).toEqual(['b', 'Likes tea', 'Likes tea']);
  });

  it('keeps the entry when the destination has no room', async () => {
    const { ctx, read } = testHome({
      [MEMORY]: 'Likes tea',
      'profiles/work/config.yaml': 'memory: {memory_char_limit: 5}',
    });
    await expect(transferEntries(ctx, toWork)).rejects.toMatchObject({
      code: 'over_budget',
      message: expect.stringContaining('MEMORY.md at 9/5 chars, 4 over'),
    });
    expect(read(MEMORY)).toBe('Likes tea');
  });

  it('changes neither store when the source cannot be written', async () => {
    const { ctx, read, at } = testHome({ [MEMORY]: 'Likes tea', 'config.yaml': 'a: [', 'profiles/work/.env': '' });
    await expect(transferEntries(ctx, toWork)).rejects.toMatchObject({ code: 'config_invalid' });
    expect([read(MEMORY), fs.existsSync(at(WORK))]).toEqual(['Likes tea', false]);
  });

  it('will not move between two names of one file', async () => {
    const { ctx, read, at } = testHome({ [MEMORY]: 'Likes tea', 'profiles/work/.env': '' });
    fs.symlinkSync(at('memories'), at('profiles/work/memories'));
    await expect(transferEntries(ctx, toWork)).rejects.toThrow('same file');
    expect(read(MEMORY)).toBe('Likes tea');
  });
});

describe('export and import', () => {
  const merge = { profile: 'default', mode: 'merge' };

  it('carries both stores to another profile, once', async () => {
    const { ctx, read } = testHome({ [MEMORY]: store('a', '茶\nb'), [USER]: 'me', 'profiles/work/.env': '' });
    const input = { ...merge, profile: 'work', content: JSON.stringify(exportMemory(ctx, { profile: 'default' })) };
    await importMemory(ctx, input);
    expect([read(WORK), read(`profiles/work/${USER}`)]).toEqual([store('a', '茶\nb'), 'me']);
    expect((await importMemory(ctx, input)).stores).toMatchObject([{ added: [], alreadyPresent: 2 }, { added: [] }]);
  });

  it('takes a hand-edited file with stray § lines, and its own export of one', async () => {
    const edited = '§\na\n§\n§\nb\n§';
    const { ctx, read } = testHome({ [MEMORY]: edited, 'profiles/work/.env': '' });
    const content = JSON.stringify(exportMemory(ctx, { profile: 'default' }));
    await importMemory(ctx, { ...merge, profile: 'work', content });
    await importMemory(ctx, { ...merge, profile: 'work', target: 'user', content: edited });
    expect([read(WORK), read(`profiles/work/${USER}`)]).toEqual([store('a', 'b'), store('a', 'b')]);
    expect((await importMemory(ctx, { ...merge, content })).stores[0]).toMatchObject({ added: [], alreadyPresent: 2 });
  });

  it('reads every word of any memory file, from its text and from its export', () => {
    const words = (entries) => new Set(entries.join(' ').match(/[\p{L}\p{N}]+/gu));
    fc.assert(
      fc.property(fileText, (tail) => {
        const text = `first ${tail}`;
        const memory = parseEntries(text);
        for (const content of [text, JSON.stringify({ format: 'memdesk-memory', version: 1, stores: { memory } })]) {
          expect(words(parseImport(content)[0].entries)).toEqual(words(memory));
        }
      }),
    );
  });

  it.each([
    ['user.md', 'user'],
    ['USER (1).md', 'user'],
    ['USER - 副本.md', 'user'],
    ['USER.md.bak.1700000000', 'user'],
    ['MEMORY copy 2.md', 'memory'],
    ['user stories.md', undefined],
  ])('takes the file %s for the store %s', (name, target) => {
    expect(targetOfFile(name)).toBe(target);
  });

  it('previews a replacement without making it', async () => {
    const { ctx, read } = testHome({ [MEMORY]: store('a', 'b') });
    const preview = await importMemory(ctx, {
      ...merge,
      mode: 'replace',
      dryRun: true,
      content: '\ufeffb\r\n§\r\nc\r\n',
    });
    expect(preview).toMatchObject({ applied: false, stores: [{ added: ['c'], removed: ['a'], usedAfter: 5 }] });
    expect(read(MEMORY)).toBe(store('a', 'b'));
  });

  it.each([{ base64: true }, { encoding: 'big5' }])('refuses plain text that is sent with %j', async (fields) => {
    const { ctx, read } = testHome({ [MEMORY]: 'a' });
    await expect(importMemory(ctx, { ...merge, ...fields, content: 'Likes tea.' })).rejects.toThrow('Base64');
    expect(read(MEMORY)).toBe('a');
  });

  it('changes neither store when one does not fit', async () => {
    const { ctx, read } = testHome({ [MEMORY]: 'a', [USER]: 'u'.repeat(1375) });
    const content = JSON.stringify({ format: 'memdesk-memory', version: 1, stores: { memory: ['b'], user: ['c'] } });
    await expect(importMemory(ctx, { ...merge, content })).rejects.toThrow('USER.md');
    expect(read(MEMORY)).toBe('a');
  });

  it.each([
    ['', 'no entries'],
    ['{"format": "memdesk-memory", "sto', 'cut short'],
    ['```json\n{"format": "memdesk-memory", "version": 1}\n```', 'other text around it'],
    ['PK\x03\x04\0\0word/document.xml', 'not plain text'],
    ['{"notes": []}', 'not a memdesk export'],
    ['["a", "b"]', 'not a memdesk export'],
    ['{"format": "memdesk-memory", "version": 2}', 'newer'],
    ['{"format": "memdesk-memory", "version": 1, "stores": {"memory": [1]}}', 'stores.memory.0'],
    ['{"format": "memdesk-memory", "version": 1, "stores": {"memory": ["a\\n§\\nb"]}}', 'only §'],
  ])('refuses %j by its cause, even when replacing', async (content, cause) => {
    const { ctx, read } = testHome({ [MEMORY]: 'a' });
    await expect(importMemory(ctx, { ...merge, mode: 'replace', content })).rejects.toThrow(cause);
    expect(read(MEMORY)).toBe('a');
  });
});
