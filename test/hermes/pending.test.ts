import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parseEntries } from '@/server/rules/memory/entries';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { approvePending } from '@/server/services/pending/approve-pending';
import { MEMORY, store, testHome, USER } from '../support/home';
import { connectMcp } from '../support/mcp';
import { startMemoryTool } from '../support/memory-tool';
import { addHermes, hermesPrograms } from '../support/real-hermes';

const GATED = 'memory:\n  write_approval: true\n';
const ENTRIES = ['Backups run at 02:00.', 'The NAS is called attic.', 'Deploys go out on Tuesdays.'];

/** Outside a terminal chat the tool cannot ask, so it stages, as it does in a gateway's chats. */
const CALL_TOOL = `
from tools.memory_tool import load_on_disk_store, memory_tool
result = [json.loads(memory_tool(**call, store=load_on_disk_store())) for call in given]`;

test("writes that Hermes stages are approved here, and the next chat's prompt holds them", async () => {
  const home = testHome({ [MEMORY]: store(...ENTRIES), 'config.yaml': GATED });
  const hermes = await addHermes(home);
  const staged = await hermes.python(CALL_TOOL, [
    { action: 'add', target: 'user', content: '用户住在上海。' },
    { action: 'replace', old_text: '02:00', content: 'Backups run at 03:00.' },
    {
      operations: [
        { action: 'remove', old_text: 'attic' },
        { action: 'add', content: 'The NAS is called cellar.' },
      ],
    },
    { action: 'add', content: 'Never to be approved.' },
  ]);
  const ids = staged.map((result) => result.pending_id);
  const { items } = (await home.cli(['pending', 'list', '--json'])).json();
  expect(items.map(({ id, status }) => [id, status])).toEqual(ids.map((id) => [id, 'ready']));
  expect(home.read(MEMORY)).toBe(store(...ENTRIES));

  for (const id of ids.slice(0, 3)) expect((await home.cli(['pending', 'approve', id])).code).toBe(0);

  const { prompt } = await hermes.turn('Hello');
  expect(prompt).toContain(store('Backups run at 03:00.', ENTRIES[2], 'The NAS is called cellar.'));
  expect(prompt).toContain('用户住在上海。');
  expect(prompt).not.toMatch(/02:00|attic|Never to be approved/);
  expect(fs.readdirSync(home.at('pending/memory'))).toEqual([`${ids[3]}.json`]);
});

test("writes that an agent stages here are listed and applied by Hermes's own /memory command", async () => {
  const home = testHome({ [MEMORY]: store(...ENTRIES), 'config.yaml': GATED });
  const { call } = await connectMcp(home);
  const ids = [];
  for (const [target, ...operations] of [
    ['user', { action: 'add', content: '用户住在上海。' }],
    // This release has no patch, so one must be staged as something that it can replay.
    ['memory', { action: 'patch', old_text: '02:00', content: '03:00' }],
    ['memory', { action: 'remove', old_text: 'attic' }, { action: 'add', content: 'The NAS is called cellar.' }],
  ]) {
    ids.push((await call('memory', { target, operations })).pending_id);
  }

  const [listed, approved] = await hermesPrograms(home).python(`
from hermes_cli.write_approval_commands import handle_pending_subcommand as command
from tools.memory_tool import load_on_disk_store
result = [command("memory", args, memory_store=load_on_disk_store()) for args in (["pending"], ["approve", "all"])]`);

  for (const id of ids) expect(listed).toContain(id);
  expect(approved).toMatch(/^Approved 3 /);
  expect(home.read(MEMORY)).toBe(store('Backups run at 03:00.', ENTRIES[2], 'The NAS is called cellar.'));
  expect(home.read(USER)).toBe('用户住在上海。');
  expect((await home.cli(['pending', 'list', '--json'])).json().items).toEqual([]);
});

test('approvals, edits and removals that race the real memory tool lose nothing and bring nothing back', async () => {
  const ROOMY = 'memory:\n  memory_char_limit: 1000000\n';
  const home = testHome({ [MEMORY]: '', 'config.yaml': `${ROOMY}  write_approval: true\n` });
  const proposed = Array.from({ length: 40 }, (_, number) => `approved ${number};`);
  const calls = proposed.map((content) => ({ action: 'add', content }));
  const staged = await hermesPrograms(home).python(CALL_TOOL, calls);
  home.write('config.yaml', ROOMY);
  const edit = async (operation) =>
    expect(await applyToolPayload(home.ctx, 'default', { target: 'memory', ...operation })).toMatchObject({
      success: true,
    });

  const tool = await startMemoryTool(home, 1e6, 0.01);
  for (const [number, { pending_id: id }] of staged.entries()) {
    await edit({ action: 'add', content: `passing ${number};` });
    await approvePending(home.ctx, { profile: 'default', id });
    await edit({ action: 'remove', old_text: `passing ${number};` });
    await expect.poll(() => tool.saved.length).toBeGreaterThan(number * 2);
  }
  expect(await tool.stop()).toBe(true);

  const entries = parseEntries(home.read(MEMORY));
  const theirs = entries.filter((entry) => entry.startsWith('hermes'));
  expect(entries.filter((entry) => !theirs.includes(entry))).toEqual(proposed);
  // The tool may have been stopped between saving its last entry and saying so.
  expect(theirs.slice(0, tool.saved.length)).toEqual(tool.saved);
  expect(entries.filter((entry, index) => entry[0] !== entries[index + 1]?.[0]).length).toBeGreaterThan(10);
});
