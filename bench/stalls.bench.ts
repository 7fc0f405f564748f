import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { resolveProfile } from '@/server/hermes/profiles';
import { MAX_CHAR_LIMIT } from '@/server/rules/settings/keys';
import { groupDigits } from '@/server/rules/text';
import { openContext } from '@/server/services/context';
import { buildInstall } from '@/server/services/install/demo/build-install';
import { observeProfile } from '@/server/services/memory/history/observe-store';
import type { ArchiveStatus } from '@/server/services/sessions/archive/schemas';
import type { IndexStatus } from '@/server/services/sessions/schemas';
import { createSandbox, MEMORY, store, TOKEN, type Server } from '@/test/support/sandbox';
import { addSessions, STARTED_AT, stateDbFile } from '@/test/support/state-db';
import { ms, report, timeOnce, type Bench } from './harness';
import { mainThreadCpuMs, processStats } from './process-stats';
import { cachedCorpus } from './search/corpus';
import { spread } from './search/queries';

const MESSAGES = Number(process.env.BENCH_MESSAGES?.split(',').at(-1) ?? 1_000_000);
const LONG_CONVERSATION = 50_000;
const TARGET_MS = 100;
const PROBE_PAUSE_MS = 10;
const EDIT_PAUSE_MS = 1000;
const IDLE_MS = 5000;
const REVISIONS = 1000;
const ENTRY_CHARS = 200;
const SECRET = 'zq7xkv9wpt41';

/** The slowest `/health` during each long job, beside that of an idle server on the same machine. */
export const run: Bench = async ({ dataDirectory }) => {
  await measureOrigins();
  const { home, pool } = await cachedCorpus(MESSAGES, dataDirectory);
  const sandbox = createSandbox();
  try {
    fs.copyFileSync(path.join(home, 'state.db'), stateDbFile(sandbox));
    const messages = [SECRET, ...spread(pool.english.utterances, LONG_CONVERSATION)].map((content) => ({
      role: 'user',
      content,
    }));
    addSessions(sandbox, [{ id: 'long', startedAt: STARTED_AT, messages }]);
    await buildInstall({
      directory: sandbox.at('hermes-agent'),
      remote: sandbox.at('../remote.git'),
      env: sandbox.env,
    });
    const server = await sandbox.serve();
    const call = (method: string, route: string, body?: unknown) => () => request(server, method, route, body);
    const until =
      <Status>(route: string, isDone: (status: Status) => boolean) =>
      async () => {
        while (!isDone((await server.api('GET', route)).body as Status)) await sleep(1500);
      };
    const longQuery = encodeURIComponent(pool.chinese.utterances.join('').slice(0, 2000));
    const jobs: Record<string, () => Promise<unknown>> = {
      nothing: () => sleep(IDLE_MS),
      indexing: until<IndexStatus>('/search/index', ({ indexing }) => !indexing),
      'a first search, for 1,000 results': call('GET', '/search?q=%22to+the%22+great&limit=1000&hits=100'),
      'a search of 2,000 characters': call('GET', `/search?q=${longQuery}`),
      [`a transcript of ${groupDigits(LONG_CONVERSATION)}`]: call('GET', '/profiles/default/sessions/long/transcript'),
      'its export': call('GET', '/profiles/default/sessions/long/export'),
      'a restore point': call('POST', '/restore-points', {}),
      archiving: () =>
        call('POST', '/archive', { enabled: true })().then(
          until<ArchiveStatus>('/archive', ({ sessions, due }) => sessions > 0 && due === 0),
        ),
      'an erase': call('POST', '/erase', { text: SECRET, dryRun: false }),
      'an erase, while memory is edited': () =>
        whileEditing(server, call('POST', '/erase', { text: `${SECRET}x`, dryRun: false })()),
      'an uninstall, with its export': call('POST', '/uninstall', { confirm: 'uninstall' }),
    };
    console.log(`  ${groupDigits(MESSAGES)} messages. The slowest /health during:`);
    await request(server, 'GET', '/profiles/default/history');
    for (const [name, job] of Object.entries(jobs)) await reportStall(server, name, job);
  } finally {
    await sandbox.remove();
  }
};

/** A full store at the largest limit, each of whose revisions holds the whole file. */
async function measureOrigins(): Promise<void> {
  const sandbox = createSandbox({ 'config.yaml': `memory:\n  memory_char_limit: ${MAX_CHAR_LIMIT}\n` });
  try {
    const ctx = openContext(undefined, sandbox.env);
    const entry = (n: number) => `Note ${n}: `.padEnd(ENTRY_CHARS - 3, 'some words ').trim();
    for (let first = 0; first < REVISIONS; first++) {
      sandbox.write(MEMORY, store(...Array.from({ length: MAX_CHAR_LIMIT / ENTRY_CHARS }, (_, n) => entry(first + n))));
      await observeProfile(ctx, resolveProfile(ctx.home, 'default'));
    }
    await ctx.close();
    const server = await sandbox.serve();
    await request(server, 'GET', '/profiles/default/memory/memory');
    await sleep(IDLE_MS);
    const before = processStats(server.pid).peakMegabytes;
    console.log(`  ${groupDigits(MAX_CHAR_LIMIT)} characters of memory, ${groupDigits(REVISIONS)} revisions:`);
    await reportStall(server, 'the slowest /health during origins', () =>
      request(server, 'GET', '/profiles/default/memory/memory/origins'),
    );
    const ours = `${processStats(server.pid).peakMegabytes} MB`;
    report({ name: "the server's peak memory", ours, baseline: `before, ${before} MB` });
  } finally {
    await sandbox.remove();
  }
}

/** Also the most CPU that the main thread used during one probe, which other load on the machine hardly moves. */
async function reportStall(server: Server, name: string, job: () => Promise<unknown>): Promise<void> {
  const ended = new AbortController();
  const timing = timeOnce(job).finally(() => ended.abort());
  let [slowest, busiest] = [0, 0];
  const probing = async () => {
    for (; !ended.signal.aborted; await sleep(PROBE_PAUSE_MS)) {
      const before = mainThreadCpuMs(server.pid);
      slowest = Math.max(slowest, await timeOnce(() => server.api('GET', '/health')));
      busiest = Math.max(busiest, mainThreadCpuMs(server.pid) - before);
    }
  };
  const [took] = await Promise.all([timing, probing()]);
  report({
    name,
    ours: `${ms(slowest)} (CPU ${ms(busiest)})`,
    baseline: `the job ${(took / 1000).toFixed(1)} s`,
    target: name === 'nothing' ? undefined : ms(TARGET_MS),
    met: slowest <= TARGET_MS,
  });
}

/** An edit needs our database, which an erase rewrites. */
async function whileEditing(server: Server, job: Promise<unknown>): Promise<void> {
  const ended = job.then(() => true);
  for (let n = 0; !(await Promise.race([ended, sleep(EDIT_PAUSE_MS, false)])); n++) {
    const edit = { target: 'memory', action: 'add', content: `Note ${n}` };
    await request(server, 'POST', '/profiles/default/memory/operations', edit);
  }
}

/** Throws the answer away unparsed, since parsing it would hold up the probes in this process. */
async function request({ origin }: Server, method: string, route: string, body?: unknown): Promise<void> {
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const response = await fetch(`${origin}/api/v1${route}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${route.slice(0, 50)}: ${await response.text()}`);
  await response.body?.pipeTo(new WritableStream());
}
