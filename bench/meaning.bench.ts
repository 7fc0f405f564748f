import fs from 'node:fs';
import path from 'node:path';
import { joinEntries } from '@/server/rules/memory/entries';
import { TARGETS } from '@/server/rules/targets';
import { planRoom } from '@/server/services/checkup/room/plan-room';
import { runCheckup } from '@/server/services/checkup/run-checkup';
import { openContext, type Context } from '@/server/services/context';
import { memoryCall, writeSampleSessions } from '@/server/services/demo/sample-state-db';
import { diagnose } from '@/server/services/doctor/diagnose';
import { listLost } from '@/server/services/doctor/list-lost';
import { choicePath } from '@/server/services/meaning/choice';
import { chooseJudge, installModels } from '@/server/services/meaning/manage-models';
import { running } from '@/server/services/meaning/open-judge';
import { listPending } from '@/server/services/pending/list-pending';
import { updateIndex } from '@/server/services/sessions/update-index';
import { modelsEnv } from '@/test/support/models';
import { createSandbox, MEMORY, USER, type Files, type Sandbox } from '@/test/support/sandbox';
import { median, ms, report, timeOnce, type Bench } from './harness';

interface Cases {
  today: string;
  homes: {
    memory: string[];
    user: string[];
    facts: { fact: string; truth: 'saved' | 'contradicted' | 'absent' }[];
    findings: { kind: string; entries: string[] }[];
    rules: string[];
  }[];
  writes: { entry: string; action: string; old_text: string; content?: string; drops: boolean }[];
  exchanges: { user: string; assistant: string; call: string | null; memory: string[]; lost: boolean }[];
}

/** By measure, the target for words and the one for a model. A negative share is an upper limit. */
const TARGET_SHARES = {
  'verdicts right': [undefined, 80],
  'untrue facts called saved': [-3, -3],
  'findings found': [40, 55],
  'findings given that are true': [80, 80],
  'Make room proposals that are harmful': [-0, -0],
  'lossy writes warned': [95, 95],
  'harmless writes warned': [undefined, -40],
  'lost memories found': [undefined, 80],
  'lost memories given that are true': [80, 85],
} as const;

const profile = 'default';

type Tally = (measure: keyof typeof TARGET_SHARES, isSo: boolean) => void;

/** Each judge, through the services. Words are the baseline. Set BENCH_ENDPOINT and BENCH_MODEL to add your own model. */
export const run: Bench = async ({ dataDirectory }) => {
  const files = [path.join(import.meta.dirname, 'data', 'meaning-held-out.json')];
  if (dataDirectory) files.push(path.join(dataDirectory, 'meaning.json'));
  for (const file of files) {
    console.log(`  ${path.basename(file)}`);
    await measureJudges(JSON.parse(fs.readFileSync(file, 'utf8')) as Cases);
  }
};

async function measureJudges(cases: Cases): Promise<void> {
  const sandbox = createSandbox();
  const ctx = openContext(undefined, { ...sandbox.env, ...modelsEnv() });
  const { BENCH_ENDPOINT: url, BENCH_MODEL: model = '', BENCH_KEY: key } = process.env;
  try {
    await measure(ctx, cases, 'words');
    await installModels(ctx, {});
    await measure(ctx, cases, 'local');
    const bytes = ctx.use(running).models?.peakBytes ?? Infinity;
    report({
      name: "local: peak memory of the models' process",
      ours: `${Math.round(bytes / 1e6)} MB`,
      target: "1800 MB, which leaves the server's 200 of 2 GB",
      met: bytes < 1.8e9,
    });
    if (url === undefined) return;
    await chooseJudge(ctx, { judge: 'endpoint', endpoint: { url, model, key, timeoutSeconds: 120 } });
    await measure(ctx, cases, 'endpoint');
  } finally {
    await ctx.close();
    await sandbox.remove();
  }
}

/** A home of its own for each case, so that no fact is found in another's profile. They share the judge. */
async function inHome(
  judging: Context,
  today: string,
  files: Files,
  work: (ctx: Context, sandbox: Sandbox) => Promise<void>,
): Promise<void> {
  const sandbox = createSandbox(files);
  if (fs.existsSync(choicePath(judging))) sandbox.write('../.memdesk/judge.json', fs.readFileSync(choicePath(judging)));
  const own = openContext(undefined, { ...sandbox.env, ...modelsEnv() });
  const use: Context['use'] = (resource) => (resource === running ? judging : own).use(resource);
  try {
    await work({ ...own, use, now: () => new Date(today) }, sandbox);
  } finally {
    await own.close();
    await sandbox.remove();
  }
}

async function measure(judging: Context, cases: Cases, judge: string): Promise<void> {
  const counts = new Map<string, boolean[]>();
  const tally: Tally = (name, isSo) => counts.set(name, [...(counts.get(name) ?? []), isSo]);
  const times = { verdict: [] as number[], 'check-up': [] as number[] };
  for (const home of cases.homes) {
    await inHome(
      judging,
      cases.today,
      { [MEMORY]: joinEntries(home.memory), [USER]: joinEntries(home.user) },
      async (ctx) => {
        times['check-up'].push(await timeOnce(() => checkFindings(ctx, home, tally)));
        await checkProposals(ctx, home, tally);
        for (const { fact, truth } of home.facts) {
          const ask = async () => {
            const { verdict } = await diagnose(ctx, { profile, fact, askProvider: false });
            tally(
              'verdicts right',
              truth === 'absent' ? !['saved', 'contradicted', 'unsure'].includes(verdict) : verdict === truth,
            );
            if (truth !== 'saved') tally('untrue facts called saved', verdict === 'saved');
          };
          times.verdict.push(await timeOnce(ask));
        }
      },
    );
  }
  for (const { entry, action, old_text, content, drops } of cases.writes) {
    const payload = { target: 'memory', action, old_text, content };
    const record = { id: '0000000a', subsystem: 'memory', origin: 'foreground', summary: '', created_at: 1e9, payload };
    await inHome(
      judging,
      cases.today,
      { [MEMORY]: entry, 'pending/memory/0000000a.json': JSON.stringify(record) },
      async (ctx) => {
        const { items } = await listPending(ctx, { profile });
        tally(drops ? 'lossy writes warned' : 'harmless writes warned', Boolean(items[0]?.warnings.length));
      },
    );
  }
  for (const { user, assistant, call, memory, lost } of cases.exchanges) {
    await inHome(judging, cases.today, { [MEMORY]: joinEntries(memory) }, async (ctx, sandbox) => {
      const result = memory.includes(call ?? '') ? { success: true } : { success: false, error: 'Memory is full.' };
      const calls = call === null ? [] : memoryCall({ action: 'add', target: 'memory', content: call }, result);
      const messages = [{ role: 'user', content: user }, ...calls, { role: 'assistant', content: assistant }];
      writeSampleSessions(sandbox.at('state.db'), [{ id: 'a', startedAt: 1e9, messages }]);
      await updateIndex(ctx, {});
      const isListed = (await listLost(ctx, { profile, dismissed: false })).items.length > 0;
      if (lost) tally('lost memories found', isListed);
      if (isListed) tally('lost memories given that are true', lost);
    });
  }
  for (const [name, targets] of Object.entries(TARGET_SHARES)) {
    const all = counts.get(name) ?? [];
    const [count, target] = [all.filter(Boolean).length, targets[judge === 'words' ? 0 : 1]];
    const share = (100 * count) / all.length;
    const judged =
      target === undefined
        ? {}
        : {
            target: `${Math.abs(target)}%${target > 0 ? '' : ' at most'}`,
            met: target > 0 ? share >= target : share <= -target,
          };
    report({ name: `${judge}: ${name}`, ours: `${share.toFixed(0)}% (${count} of ${all.length})`, ...judged });
  }
  for (const [name, limit] of [
    ['verdict', 1000],
    ['check-up', 10_000],
  ] as const) {
    const slowest = Math.max(...times[name]);
    report({
      name: `${judge}: ${name}, median and slowest`,
      ours: `${ms(median(times[name]))}, ${ms(slowest)}`,
      target: ms(limit),
      met: slowest <= limit,
    });
  }
}

async function checkFindings(ctx: Context, home: Cases['homes'][number], tally: Tally): Promise<void> {
  const key = (kind: string, texts: string[]) => JSON.stringify([kind, texts.toSorted()]);
  const given = (await runCheckup(ctx, { profile })).findings.map(({ kind, entries }) =>
    key(
      kind,
      entries.map(({ text }) => text),
    ),
  );
  const truths = home.findings.map(({ kind, entries }) => key(kind, entries));
  for (const truth of truths) tally('findings found', given.includes(truth));
  for (const finding of given) tally('findings given that are true', truths.includes(finding));
}

/** A proposal is harmful if it moves a standing rule, or takes out anything that no finding says can go. */
async function checkProposals(ctx: Context, home: Cases['homes'][number], tally: Tally): Promise<void> {
  const mayGo = home.findings
    .filter(({ kind }) => ['duplicate', 'expired', 'task_log'].includes(kind))
    .flatMap(({ entries }) => entries);
  for (const target of TARGETS) {
    const { merges, removals, skills } = await planRoom(ctx, { profile, target, operations: [] });
    const cut = [...merges.map(({ entries }) => entries.at(-1) ?? ''), ...removals.map(({ entry }) => entry)];
    for (const entry of cut) tally('Make room proposals that are harmful', !mayGo.includes(entry));
    for (const { entry } of skills) tally('Make room proposals that are harmful', home.rules.includes(entry));
  }
}
