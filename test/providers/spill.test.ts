import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { eraseText } from '@/server/services/erase/erase-text';
import { previewRecall, recall } from '@/server/services/providers/recall';
import { updateSpillSettings } from '@/server/services/providers/spill/spill-settings';
import { clearSpilled, listSpilled, readSpilled } from '@/server/services/providers/spill/spilled-files';
import { snapshot } from '../support/home';
import { profile, setUp } from './setups';

const FRAME = '## Holographic Memory\n- [0.5] ';
const CONFIG = `memory:
  provider: holographic
  prefetch_spill_enabled: true
hooks:
  output_spill: {max_chars: 1000, preview_head: 4, preview_tail: 3}
`;
const query = 'tide';

/** A home in which "tide" recalls exactly this many code points. */
async function recalling(chars, files = { 'config.yaml': CONFIG }) {
  const home = await setUp('holographic', files);
  const fact = `tide ${'🌊'.repeat(chars - FRAME.length - 5)}`;
  await home.seed([fact]);
  return { ...home, whole: FRAME + fact };
}

test('a long recall goes to a private file, and the model gets its head, tail and path', async () => {
  const { cli, at, whole } = await recalling(1200);
  const result = (await cli(['providers', 'recall', query, '--session', 'a/../b', '--json'])).json();
  expect(result).toMatchObject({ chars: 1200, spilled: true });
  expect(path.relative(at('hook_outputs'), result.path)).toMatch(/^a___b\/[0-9a-f]{32}\.txt$/);
  expect(result.text).toBe(
    `[holographic memory prefetch output truncated — 1,200 chars; full content saved to ${result.path}]\n` +
      '--- head ---\n## H\n--- tail ---\n🌊🌊🌊',
  );
  expect(fs.readFileSync(result.path, 'utf8')).toBe(`${whole}\n`);
  expect(fs.statSync(result.path).mode & 0o777).toBe(0o600);
});

test.each([
  [1000, CONFIG, false],
  [1001, CONFIG, true],
  [100_000, 'memory: {provider: holographic}', false],
  [100_001, 'memory: {provider: holographic}', true],
  [100_001, 'memory: {provider: holographic}\nhooks: {output_spill: {enabled: off}}', false],
])('%i code points at the boundary (case %#)', async (chars, config, spilled) => {
  const { ctx, whole } = await recalling(chars, { 'config.yaml': config });
  const result = await recall(ctx, { profile, query });
  expect([result.chars, result.spilled, result.text === whole]).toEqual([chars, spilled, !spilled]);
  expect(listSpilled(ctx, { profile }).files.map(({ session }) => session)).toEqual(spilled ? ['no-session'] : []);
});

test('a preview gives the lost middle and changes nothing in the home', async () => {
  const { ctx, home, whole } = await recalling(1200);
  const before = snapshot(home);
  const { parts, path: file } = await previewRecall(ctx, { profile, query });
  expect([parts.head + parts.middle + parts.tail, file]).toEqual([whole, null]);
  expect(snapshot(home)).toEqual(before);
});

test('when the file cannot be written, the model is told so', async () => {
  const { ctx, write } = await recalling(1200);
  write('hook_outputs', 'a file in the way');
  expect(await recall(ctx, { profile, query })).toMatchObject({
    spilled: true,
    path: null,
    text: expect.stringContaining('unavailable — spill write failed]\n--- head ---'),
  });
});

test('changing a setting keeps the rest of the config and asks for a restart', async () => {
  const { ctx, read, root } = await setUp('holographic', { 'config.yaml': '# Mine\nmodel: x # keep\n' });
  const values = { prefetchSpill: true, maxChars: 50, directory: '~/spills' };
  expect(await updateSpillSettings(ctx, { profile, values })).toMatchObject({
    threshold: 50,
    directory: path.join(root, 'spills'),
    restartNeeded: true,
  });
  expect(read('config.yaml')).toMatch(/^# Mine\nmodel: x # keep\n/);
  expect(await updateSpillSettings(ctx, { profile, values })).toMatchObject({ restartNeeded: false });
  expect((await updateSpillSettings(ctx, { profile, values: { directory: '' } })).directory).toMatch(/hook_outputs$/);
});

test('only spill files are listed, opened or cleared', async () => {
  const [first, second, link] = ['1', '2', '3'].map((digit) => `${digit.repeat(32)}.txt`);
  const { ctx, at, read } = await setUp('holographic', {
    [`hook_outputs/s1/${first}`]: '一\n',
    [`hook_outputs/s2/${second}`]: 'two\n',
    'hook_outputs/s2/notes.txt': 'mine',
    '.env': 'A=1',
  });
  fs.symlinkSync(at('.env'), at(`hook_outputs/s2/${link}`));
  expect(
    listSpilled(ctx, { profile })
      .files.map(({ name }) => name)
      .sort(),
  ).toEqual([first, second]);
  expect(readSpilled(ctx, { profile, name: at(`hook_outputs/s1/${first}`) })).toMatchObject({ text: '一', chars: 1 });
  for (const name of [link, 'notes.txt', '../.env', at('.env')]) {
    expect(() => readSpilled(ctx, { profile, name })).toThrow('There is no spill file');
  }
  expect(() => clearSpilled(ctx, { profile, all: false })).toThrow('Name one spill file');
  expect(clearSpilled(ctx, { profile, name: first, all: false })).toEqual({ removed: 1, bytes: 4 });
  expect(clearSpilled(ctx, { profile, all: true })).toMatchObject({ removed: 1 });
  expect([fs.readdirSync(at('hook_outputs')), read('hook_outputs/s2/notes.txt'), read('.env')]).toEqual([
    ['s2'],
    'mine',
    'A=1',
  ]);
});

test('erasing a text names the spill file and the store that still hold it, and we keep no copy', async () => {
  const { ctx, at, dataDirectory } = await recalling(1200);
  const { path: file } = await recall(ctx, { profile, query });
  const { holders } = await eraseText(ctx, { text: 'tide 🌊', dryRun: true });
  expect(holders).toEqual([
    { kind: 'spill', profile, location: file },
    { kind: 'provider', profile, location: at('memory_store.db') },
  ]);
  expect(Object.values(snapshot(dataDirectory)).join()).not.toContain('tide ');
});
