// `npm run soak -- [MINUTES]` runs edits, approvals, actions, undos and searches on one long-lived server, beside
// Hermes's own memory tool, commands that are killed at random and a second server that is too. Linux only.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureHermes } from '@/scripts/hermes.mjs';
import { parseEntries } from '@/server/rules/memory/entries';
import { writeSampleSessions } from '@/server/services/demo/sample-state-db';
import { startMemoryTool } from '@/test/support/memory-tool';
import { createSandbox, MEMORY, USER, type Server } from '@/test/support/sandbox';
import { median } from './harness';
import { processStats } from './process-stats';
import { soakActions } from './soak-actions';

await ensureHermes();
const deadline = performance.now() + Number(process.argv[2] ?? 10) * 60_000;
const isRunning = () => performance.now() < deadline;
const pause = (mostMs: number) => sleep(Math.random() * mostMs);

const sandbox = createSandbox({
  [MEMORY]: '',
  [USER]: 'Tally: .',
  'config.yaml': 'memory:\n  memory_char_limit: 1000000\n  user_char_limit: 1000000\n',
});
const server = await sandbox.serve();
/** Entries whose save was acknowledged, and whose removal nobody asked for. */
const promised = new Set<string>();
const counts = { edits: 0, hermesWrites: 0, approvals: 0, searches: 0, commandsKilled: 0, serversKilled: 0 };
const samples: ReturnType<typeof processStats>[] = [];
let serial = 0;

async function write(to: Server, operation: object): Promise<void> {
  const { body } = await to.api('POST', '/profiles/default/memory/operations', { target: 'memory', ...operation });
  assert.equal((body as { success?: boolean }).success, true, JSON.stringify(body));
}

async function edit(): Promise<void> {
  const content = `笔记 ${++serial};`;
  await write(server, { action: 'add', content });
  if (Math.random() < 0.9) await write(server, { action: 'remove', old_text: content });
  else promised.add(content);
  counts.edits++;
  await pause(300);
}

/** Stages a patch that would leave a second mark if it were applied twice, and has two approvers race for it. */
async function approve(): Promise<void> {
  const id = (++serial).toString(16).padStart(8, '0');
  const payload = { action: 'patch', target: 'user', old_text: '.', content: 'x.' };
  const record = {
    id,
    subsystem: 'memory',
    action: 'patch',
    origin: 'foreground',
    created_at: Date.now() / 1000,
    payload,
  };
  sandbox.write('pending/staging', JSON.stringify(record));
  fs.mkdirSync(sandbox.at('pending/memory'), { recursive: true });
  fs.renameSync(sandbox.at('pending/staging'), sandbox.at(`pending/memory/${id}.json`));
  const overRest = () => server.api('POST', `/profiles/default/pending/${id}/approve`, {});
  await Promise.all([runAndMaybeKill(['pending', 'approve', id]), pause(1200).then(overRest)]);
  await overRest();
  assert.equal(parseEntries(sandbox.read(USER))[0], `Tally: ${'x'.repeat(++counts.approvals)}.`);
}

async function runAndMaybeKill(args: string[]): Promise<boolean> {
  const { code, signal } = await sandbox.cli(args, { killAfterMs: 200 + Math.random() * 1200 });
  if (signal) counts.commandsKilled++;
  return code === 0;
}

async function command(): Promise<void> {
  const content = `command ${++serial};`;
  if (await runAndMaybeKill(['memory', 'add', content])) promised.add(content);
  await pause(2000);
}

async function doomedServer(): Promise<void> {
  const doomed = await sandbox.serve();
  let killed = false;
  const killing = sleep(500 + Math.random() * 1500).then(() => ((killed = true), doomed.stop('SIGKILL')));
  try {
    for (;;) {
      const content = `doomed ${++serial};`;
      await write(doomed, { action: 'add', content });
      promised.add(content);
      await pause(100);
    }
  } catch (error) {
    if (!killed) throw error;
  }
  await killing;
  counts.serversKilled++;
  await pause(15_000);
}

async function search(): Promise<void> {
  const id = `chat${++serial}`;
  const messages = [{ role: 'user', content: `会议记录 marker${serial}z` }];
  const route = `/search?q=marker${serial}z`;
  writeSampleSessions(sandbox.at('state.db'), [{ id, startedAt: Date.now() / 1000, messages }]);
  for (let tries = 0; !JSON.stringify((await server.api('GET', route)).body).includes(id); tries++) {
    assert.ok(tries < 100, `${id} was never found`);
    await sleep(200);
  }
  assert.equal((await server.api('GET', `/search?q=${encodeURIComponent('会议')}`)).status, 200);
  counts.searches++;
  await pause(1000);
}

async function sample(): Promise<void> {
  await sleep(5000);
  samples.push(processStats(server.pid));
}

const actions = soakActions(sandbox, server);
const hermes = await startMemoryTool(sandbox, 1_000_000, 1);

try {
  const repeat = async (step: () => Promise<void>) => {
    while (isRunning()) await step();
  };
  await Promise.all([edit, approve, actions.step, command, doomedServer, search, sample].map(repeat));
  assert.ok(await hermes.stop(), "Hermes's memory tool failed.");
  for (const entry of hermes.saved) promised.add(entry);
  counts.hermesWrites = hermes.saved.length;
  const kept = new Set(parseEntries(sandbox.read(MEMORY)));
  assert.deepEqual(
    [...promised].filter((entry) => !kept.has(entry)),
    [],
    'Acknowledged entries were lost.',
  );
  actions.assertAllStayed();
  console.log({ ...counts, ...actions.counts });
  console.log(`All ${promised.size} acknowledged entries are there, and each approval was applied once.`);

  // The first quarter is warm-up, so the second is compared with the last.
  for (const key of ['megabytes', 'openFiles'] as const) {
    const size = Math.ceil(samples.length / 4);
    const quarters = [0, 1, 2, 3].map((quarter) =>
      median(samples.slice(quarter * size, (quarter + 1) * size).map((stats) => stats[key])),
    );
    console.log(`${key}, median of each quarter: ${quarters.join(', ')}`);
    assert.ok((quarters[3] ?? NaN) <= (quarters[1] ?? NaN) * 1.1, `${key} kept growing.`);
  }
} finally {
  await sandbox.remove();
}
