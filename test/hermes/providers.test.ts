import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { addMemory } from '@/server/services/providers/add-memory';
import { deleteMemory } from '@/server/services/providers/memories';
import { pluginFiles } from '../providers/stand-ins/programs';
import { testHome } from '../support/home';
import { addHermes, calling, findRealInstall, hermesPrograms } from '../support/real-hermes';
import { CLI } from '../support/sandbox';

const profile = 'default';
const HOLOGRAPHIC = 'memory:\n  provider: holographic\n';
const FACT = 'Ada Lovelace maintains "Blue Harbor".';
const FACTS = [
  'Grace Hopper, aka the Admiral, likes \'Flow Matic\' (and "flow matic").',
  '我家的猫 also known as 汤圆  三岁\x1cİstanbul ΟΔΟΣ',
  '?! ...',
  'The office wifi is "guest_net", not "guest-net"; ask ADA LOVELACE or "ada lovelace".',
  FACT,
  'Alan Turing will be deleted.',
];

/** All that the plugin keeps about facts. The angles come apart, since their last bits may differ. */
function dump(file) {
  const db = new Database(file, { readonly: true });
  const rows = (sql) => db.prepare(sql).all();
  const angles = (blob) => Array.from({ length: blob.length / 8 }, (_, index) => blob.readDoubleLE(index * 8));
  const facts = rows('SELECT content, category, trust_score, hrr_vector AS vector FROM facts');
  const banks = rows('SELECT bank_name, dim, fact_count, vector FROM memory_banks ORDER BY 1');
  const links = rows('SELECT fact_id, name FROM fact_entities JOIN entities USING (entity_id) ORDER BY 1, 2');
  db.close();
  const all = [...facts, ...banks];
  return {
    rows: [...all.map(({ vector, ...rest }) => rest), ...links],
    angles: all.flatMap(({ vector }) => angles(vector)),
  };
}

test('adding and deleting leave the vectors, entities and banks that the real plugin leaves', async () => {
  const home = testHome({ 'config.yaml': `${HOLOGRAPHIC}plugins:\n  hermes-memory-store:\n    hrr_dim: "200"\n` });
  const targetOf = (index) => (index === 0 ? 'user' : 'memory');
  for (const [index, text] of FACTS.entries()) await addMemory(home.ctx, { profile, text, target: targetOf(index) });
  await addMemory(home.ctx, { profile, text: 'Likes Green Tea.', target: 'user' });
  for (const id of ['6', '7']) await deleteMemory(home.ctx, { profile, id });

  await hermesPrograms(home).python(
    `
from plugins.memory.holographic.store import MemoryStore
with MemoryStore(given["file"], hrr_dim=200) as store:
    for index, text in enumerate(given["facts"]):
        store.add_fact(text, "general" if index else "user_pref")
    store.remove_fact(6)`,
    { file: home.at('theirs.db'), facts: FACTS },
  );

  const [ours, theirs] = [dump(home.at('memory_store.db')), dump(home.at('theirs.db'))];
  expect(ours.rows).toEqual(theirs.rows);
  expect(ours.angles).toHaveLength(7 * 200);
  expect(ours.angles.filter((angle, index) => !(Math.cos(angle - theirs.angles[index]) > 1 - 1e-9))).toEqual([]);
});

test("Hermes's probe, related and reason find a fact that we add, and one from before once it is indexed", async () => {
  const home = testHome({ 'config.yaml': HOLOGRAPHIC });
  const hermes = await addHermes(home);
  const own = 'Alan Turing runs "Red Mill".';
  const look = () =>
    hermes.python(
      `
from plugins.memory.holographic import HolographicMemoryProvider
plugin = HolographicMemoryProvider()
plugin.initialize("test")
call = lambda **args: json.loads(plugin.handle_tool_call("fact_store", args))
call(action="add", content=given)
result = [[fact["content"] for fact in call(**args)["results"]] for args in (
    dict(action="probe", entity="Ada Lovelace"),
    dict(action="probe", entity="Ada Lovelace", category="general"),
    dict(action="related", entity="Blue Harbor"),
    dict(action="reason", entities=["Ada Lovelace", "Blue Harbor"]))]`,
      own,
    );
  expect((await home.cli(['providers', 'add', FACT])).code).toBe(0);
  const found = await look();
  for (const facts of found) expect(facts).toContain(FACT);
  expect(found[2][0]).toBe(FACT);

  // As an earlier memdesk left it, and as Hermes does when it has no numpy.
  const db = new Database(home.at('memory_store.db'));
  db.exec('UPDATE facts SET hrr_vector = NULL WHERE fact_id = 1; DELETE FROM fact_entities WHERE fact_id = 1').close();
  expect(await look()).toEqual(found.map(() => [own]));
  expect((await home.cli(['providers', 'list'])).stderr).toMatch(/miss 1 fact .*providers reindex/);
  expect((await home.cli(['providers', 'reindex'])).stdout).toBe('Indexed 1 fact.\n');
  expect(await look()).toEqual(found);

  const { toolResult } = await hermes.turn(calling('fact_store', { action: 'related', entity: 'Blue Harbor' }));
  expect(JSON.parse(toolResult).results[0].content).toBe(FACT);
});

test('installing a plugin that Hermes already has says first that it switches the provider', async () => {
  const home = testHome({ 'config.yaml': HOLOGRAPHIC });
  const hermes = hermesPrograms(home);
  const repository = path.join(home.root, 'plugins', 'notebook');
  for (const [name, text] of Object.entries(pluginFiles('notebook'))) home.write(`../${name}`, text);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@localhost', ...args], {
      cwd: repository,
      env: home.env,
    });
  for (const args of [
    ['init', '--quiet'],
    ['add', '.'],
    ['commit', '--quiet', '-m', 'First'],
  ])
    git(...args);
  await hermes.run('plugins', 'install', pathToFileURL(repository).href, '--enable');
  const config = home.read('config.yaml');
  const install = (...args) => ['plugins', 'install', ...args, '--install-dir', findRealInstall()];

  const terminal = ['test/support/at-terminal.py', '[y/N]', 'n\r', process.execPath, CLI];
  const declined = spawnSync('python3', [...terminal, ...install('mem0')], { env: home.env });
  expect(String(declined.stdout)).toMatch(
    /makes mem0 the active provider, in place of holographic[^]*Nothing was changed/,
  );
  expect((await home.cli(install('mem0', '--no-activate'))).stdout).toContain('The active provider is as it was.');
  expect(home.read('config.yaml')).toBe(config);

  const { stderr, json } = await home.cli(install('notebook', '--json'));
  expect(stderr).toContain('makes notebook the active provider, in place of holographic');
  expect(json()).toMatchObject({ outcome: 'already_installed', active: true, replaced: 'holographic' });
  const provider = 'from hermes_cli.config import read_raw_config\nresult = read_raw_config()["memory"]["provider"]';
  expect(await hermes.python(provider)).toBe('notebook');
});
