import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { groupDigits } from '@/server/rules/text';
import type { ArchiveStatus } from '@/server/services/sessions/archive/schemas';
import type { IndexStatus } from '@/server/services/sessions/schemas';
import { createSandbox, TOKEN, type Server } from '@/test/support/sandbox';
import { addSessions, STARTED_AT, stateDbFile } from '@/test/support/state-db';
import { ms, report, timeOnce, type Bench } from './harness';
import { cachedCorpus } from './search/corpus';
import { spread } from './search/queries';

const MESSAGES = Number(process.env.BENCH_MESSAGES?.split(',').at(-1) ?? 1_000_000);
const LONG_CONVERSATION = 50_000;
const TARGET_MS = 100;
const PROBE_PAUSE_MS = 10;
const IDLE_MS = 5000;
const SECRET = 'zq7xkv9wpt41';

/** The slowest `/health` during each long job, beside that of an idle server on the same machine. */
export const run: Bench = async ({ dataDirectory }) => {
  const { home, pool } = await cachedCorpus(MESSAGES, dataDirectory);
  const sandbox = createSandbox();
  try {
    fs.copyFileSync(path.join(home, 'state.db'), stateDbFile(sandbox));
    const messages = [SECRET, ...spread(pool.english.utterances, LONG_CONVERSATION)].map((content) => ({
      role: 'user',
      content,
    }));
    addSessions(sandbox, [{ id: 'long', startedAt: STARTED_AT, messages }]);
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
    };
    console.log(`  ${groupDigits(MESSAGES)} messages. The slowest /health during:`);
    await request(server, 'GET', '/profiles/default/history');
    for (const [name, job] of Object.entries(jobs)) {
      const { slowest, took } = await probeDuring(server, job);
      const target = name === 'nothing' ? undefined : ms(TARGET_MS);
      report({
        name,
        ours: ms(slowest),
        baseline: `the job ${(took / 1000).toFixed(1)} s`,
        target,
        met: slowest <= TARGET_MS,
      });
    }
  } finally {
    await sandbox.remove();
  }
};

async function probeDuring(server: Server, job: () => Promise<unknown>): Promise<{ slowest: number; took: number }> {
  const ended = new AbortController();
  const timing = timeOnce(job).finally(() => ended.abort());
  const probing = async () => {
    let slowest = 0;
    for (; !ended.signal.aborted; await sleep(PROBE_PAUSE_MS))
      slowest = Math.max(slowest, await timeOnce(() => server.api('GET', '/health')));
    return slowest;
  };
  const [took, slowest] = await Promise.all([timing, probing()]);
  return { slowest, took };
}

/** Throws the answer away unparsed, since parsing it would hold up the probes in this process. */
async function request({ origin }: Server, method: string, route: string, body?: unknown): Promise<void> {
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const response = await fetch(`${origin}/api/v1${route}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${route.slice(0, 50)}: ${await response.text()}`);
  await response.body?.pipeTo(new WritableStream());
}
