import { setTimeout as sleep } from 'node:timers/promises';
import { groupDigits } from '@/server/rules/text';
import { createSandbox, type Server } from '@/test/support/sandbox';
import { addSessions, chat, STARTED_AT } from '@/test/support/state-db';
import { median, ms, report, type Bench } from './harness';
import { processStats } from './process-stats';

const SESSIONS = [3400, 34_000] as const;
const MESSAGES = 7;
/** Long enough for the write to settle, and for the slices that follow it. */
const PAUSE_MS = 2500;
const TARGET = 2;

/** The server's CPU time, in all its threads, for one new message. */
export const run: Bench = async () => {
  const [small, large] = [await measure(SESSIONS[0]), await measure(SESSIONS[1])];
  for (const [name, cost] of large) {
    const baseline = small.get(name) ?? NaN;
    report({
      name: `a message at ${groupDigits(SESSIONS[1])} sessions, ${name}`,
      ours: `${ms(cost)} (${(cost / baseline).toFixed(1)}x)`,
      baseline: `at ${groupDigits(SESSIONS[0])}, ${ms(baseline)}`,
      target: `${TARGET}x`,
      met: cost <= baseline * TARGET,
    });
  }
};

async function measure(count: number): Promise<Map<string, number>> {
  const sandbox = createSandbox();
  try {
    const turns = (n: number) => [`Question ${n}`, 'An answer', 'And then?', 'That is all'];
    addSessions(
      sandbox,
      Array.from({ length: count }, (_, n) => ({ ...chat(`s${n}`, ...turns(n)), startedAt: STARTED_AT + n * 100 })),
    );
    await sandbox.cli(['sessions', 'index']);
    let server = await sandbox.serve();
    const cost = async (afterwards?: (server: Server) => Promise<unknown>) => {
      const samples: number[] = [];
      for (let n = 0; n <= MESSAGES; n++) {
        const before = processStats(server.pid).cpuMs;
        addSessions(sandbox, [chat(`s${count - 1}`, `One more, ${n}`)]);
        await sleep(PAUSE_MS);
        await afterwards?.(server);
        samples.push(processStats(server.pid).cpuMs - before);
      }
      return median(samples.slice(1));
    };
    const costs = new Map([
      ['no page', await cost()],
      ['page open', await cost(reloadAsThePage)],
    ]);
    await server.stop();
    await sandbox.cli(['sessions', 'archive', 'on']);
    server = await sandbox.serve();
    return costs.set('archived', await cost());
  } finally {
    await sandbox.remove();
  }
}

function reloadAsThePage({ api }: Server) {
  const routes = ['/sessions?limit=25', '/search/index', '/profiles/default/open-chats'];
  return Promise.all(routes.map((route) => api('GET', route)));
}
