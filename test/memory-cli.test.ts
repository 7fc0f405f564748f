import { expect, it } from 'vitest';
import { saveBatch } from '@/server/services/memory/apply-operations';
import { MEMORY, testHome, USER } from './support/home';

it('tells a person, and not a model, that an entry does not fit', async () => {
  const { cli, ctx } = testHome({ [MEMORY]: 'Likes tea', 'config.yaml': 'memory: {memory_char_limit: 12}' });
  const input = { profile: 'default', target: 'memory', operations: [{ action: 'add', content: 'And cake' }] };
  await expect(saveBatch(ctx, input)).rejects.toThrow('Make room, or raise the limit');
  const { code, stderr } = await cli(['memory', 'add', 'And cake']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('MEMORY.md at 20/12 chars, 8 over the limit')]);
});

it('shows both sides of a replacement, and does not claim a copy that it did not make', async () => {
  const { cli } = testHome({ [MEMORY]: 'Likes tea', [USER]: 'Likes cake' });
  expect((await cli(['memory', 'replace', 'tea', 'Likes cake'])).stdout).toContain('- Likes tea\n+ Likes cake');
  expect((await cli(['memory', 'copy', 'cake', '--to-target', 'user'])).stdout).toContain('Copied 0 entries');
});

it('takes a limit as it is printed, and warns when the file is already past it', async () => {
  const { cli, read } = testHome({ [USER]: 'x'.repeat(1200) });
  const { stderr } = await cli(['settings', 'set', 'user-limit', '1,000']);
  expect(stderr).toContain('holds 1,200 characters');
  expect(read('config.yaml')).toContain('user_char_limit: 1000');
});

it('takes an id in the digits of a Chinese input method, or grouped', async () => {
  const { cli, read } = testHome({ [MEMORY]: 'Likes tea' });
  await cli(['memory', 'add', 'And cake']);
  expect((await cli(['memory', 'restore', '1,000'])).stderr).toContain('1000');
  expect((await cli(['memory', 'undo', '２'])).code).toBe(0);
  expect(read(MEMORY)).toBe('Likes tea');
});

it('reads memory when the config names a variable and .env cannot be read', async () => {
  const { cli } = testHome({ [MEMORY]: 'Likes tea', 'config.yaml': 'memory:\n  write_approval: ${ASK}', '.env/x': '' });
  expect((await cli(['memory', 'list'])).stdout).toContain('Likes tea');
});

it('suggests commands that act on the same file', async () => {
  const { cli } = testHome({ [USER]: Buffer.from('\ufeffMe', 'utf16le'), 'profiles/work/.env': '' });
  expect((await cli(['memory', 'list', '-t', 'user'])).stderr).toContain('"memdesk memory repair --target user"');
  const { stdout } = await cli(['-p', 'work', 'settings', 'set', 'memory-approval', 'on']);
  expect(stdout).toContain('memdesk -p work settings restore 1');
});

it('names the encoding of an import, and takes another', async () => {
  const { cli, read } = testHome({});
  const input = Buffer.from('97ce928382aa8d4482ab', 'hex');
  const preview = await cli(['memory', 'import', '-', '--dry-run'], { input });
  expect(preview.stdout).toMatch(/緑茶が好き[^]*Read as SHIFT_JIS/);
  await cli(['memory', 'import', '-', '--encoding', 'big5'], { input: Buffer.from('bfdf', 'hex') });
  expect(read(MEMORY)).toBe('貓');
});
