import path from 'node:path';
import { groupDigits } from '@/server/rules/text';
import { openContext, type Context } from '@/server/services/context';
import type { IndexStatus } from '@/server/services/sessions/schemas';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { createSandbox, type Sandbox } from '@/test/support/sandbox';
import { cpuTimeOnce, median, ms, percentile, report, timePair, type Bench } from './harness';
import { cachedCorpus, makeOnce, type Corpus } from './search/corpus';
import { buildBaseline, HermesBaseline } from './search/hermes-baseline';
import { chooseQueries, mixedQueries } from './search/queries';

const MILLION = 1_000_000;
const SIZES = process.env.BENCH_MESSAGES?.split(',').map(Number) ?? [100_000, MILLION];
const RUNS = 5;
const PRINT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

/** In CPU time. Ours is the whole service, with 20 results, their snippets and the re-check in state.db. */
export const run: Bench = async ({ dataDirectory }) => {
  for (const size of SIZES) {
    const corpus = await cachedCorpus(size, dataDirectory);
    console.log(`  ${groupDigits(size)} messages from ${corpus.pool.origin} utterances, kept in ${corpus.folder}`);
    const baselineFile = path.join(corpus.folder, 'baseline.db');
    await makeOnce(baselineFile, (draft) => buildBaseline(path.join(corpus.home, 'state.db'), draft));
    const baseline = new HermesBaseline(baselineFile);
    const sandbox = createSandbox();
    const ctx = openContext(corpus.home, sandbox.env);
    try {
      await measureIndexing(sandbox, corpus, baseline);
      await measureSpeed(ctx, corpus, baseline, size === MILLION);
      await measureRecallByAge(ctx, corpus);
    } finally {
      baseline.close();
      await ctx.close();
      await sandbox.remove();
    }
  }
};

async function measureIndexing(sandbox: Sandbox, corpus: Corpus, baseline: HermesBaseline): Promise<void> {
  const start = performance.now();
  const done = await sandbox.cli(['--home', corpus.home, 'sessions', 'index', '--json'], {
    nodeArgs: ['--import', PRINT_USAGE],
  });
  if (done.code !== 0) throw new Error(`Indexing failed: ${done.stdout}`);
  const usage = JSON.parse(done.stderr.trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  const seconds = (performance.now() - start) / 1000;
  report({ name: 'indexing', ours: `${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s CPU)` });
  const peak = usage.maxRSS * 1024;
  report({ name: 'peak memory while indexing', ours: megabytes(peak), target: '400 MB', met: peak < 400e6 });
  const [ours, theirs] = [(done.json() as IndexStatus).bytes, baseline.indexBytes()];
  report({
    name: 'index size',
    ours: `${megabytes(ours)} (${Math.round((100 * ours) / theirs)}%)`,
    baseline: `Hermes's two ${megabytes(theirs)}`,
    target: '50%',
    met: ours <= theirs / 2,
  });
}

async function measureSpeed(ctx: Context, { pool }: Corpus, baseline: HermesBaseline, hasTargets: boolean) {
  const search = (q: string) => searchSessions(ctx, { q });
  report({ name: 'first search of a process', ours: ms(await cpuTimeOnce(() => search('first'))) });
  const samples: number[] = [];
  for (const text of mixedQueries(pool)) samples.push(await cpuTimeOnce(() => search(text)));

  for (const { name, texts, target } of chooseQueries(pool)) {
    const pairs: [number, number][] = [];
    for (const text of texts)
      pairs.push(
        await timePair(
          RUNS,
          () => search(text),
          () => baseline.search(text),
          cpuTimeOnce,
        ),
      );
    const [ours, theirs] = [median(pairs.map((pair) => pair[0])), median(pairs.map((pair) => pair[1]))];
    report({
      name,
      ours: `${ms(ours)} (${(theirs / ours).toFixed(1)}x)`,
      baseline: `Hermes's strategy ${ms(theirs)}`,
      target: hasTargets && target ? `${target}x` : undefined,
      met: theirs / ours >= (target ?? 0),
    });
  }
  const p95 = percentile(samples, 0.95);
  const ours = `${ms(median(samples))} / ${ms(p95)}`;
  report({ name: `${samples.length} mixed queries, median / p95`, ours, target: 'p95 100 ms', met: p95 <= 100 });
}

async function measureRecallByAge(ctx: Context, { needles }: Corpus): Promise<void> {
  const found = { old: 0, new: 0 };
  for (const { age, query, sessionId } of needles) {
    const { results } = await searchSessions(ctx, { q: query, limit: 5 });
    if (results.some((result) => result.sessionId === sessionId)) found[age]++;
  }
  const each = needles.length / 2;
  report({
    name: 'planted messages found in the first five',
    ours: `oldest ${found.old}/${each}, newest ${found.new}/${each}`,
  });
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6)} MB`;
}
