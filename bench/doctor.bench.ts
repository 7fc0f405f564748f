import fs from 'node:fs';
import path from 'node:path';
import { joinEntries } from '@/server/rules/memory/entries';
import { groupDigits } from '@/server/rules/text';
import { openContext } from '@/server/services/context';
import { DEMO_NOTES } from '@/server/services/demo/sample-entries';
import { memoryCall, turns, writeSampleSessions, type SampleSession } from '@/server/services/demo/sample-state-db';
import { diagnose } from '@/server/services/doctor/diagnose';
import { listLost } from '@/server/services/doctor/list-lost';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { updateIndex } from '@/server/services/sessions/update-index';
import { createSandbox } from '@/test/support/sandbox';
import { median, ms, report, timeOnce, timePair, type Bench } from './harness';
import { cachedCorpus, makeOnce, type Corpus } from './search/corpus';
import { chooseQueries, spread } from './search/queries';

const MESSAGES = Number(process.env.BENCH_MESSAGES?.split(',').at(-1) ?? 1_000_000);
const MEMORY_TURNS = 2000;
const MAX_SEARCHES = 10;
const RUNS = 3;

/** The search benchmark's corpus, plus turns that save, are refused and only claim. The baseline searches for the same text. */
export const run: Bench = async ({ dataDirectory }) => {
  const corpus = await cachedCorpus(MESSAGES, dataDirectory);
  const home = path.join(corpus.folder, 'doctor-home');
  const { english, chinese } = corpus.pool;
  const usable = [...english.utterances, ...chinese.utterances].filter((text) => /^[^?？]{20,100}$/.test(text));
  const facts = spread(usable, MEMORY_TURNS);
  fs.mkdirSync(path.join(home, 'memories'), { recursive: true });
  fs.writeFileSync(path.join(home, 'memories/MEMORY.md'), joinEntries(Object.values(DEMO_NOTES)));
  await makeOnce(path.join(home, 'state.db'), (draft) => {
    fs.copyFileSync(path.join(corpus.home, 'state.db'), draft);
    writeSampleSessions(draft, facts.map(memoryTurn));
  });
  const sandbox = createSandbox();
  const ctx = openContext(home, { ...sandbox.env, MEMDESK_HOME: path.join(corpus.folder, 'doctor-data') });
  try {
    await updateIndex(ctx, {});
    console.log(`  ${groupDigits(MESSAGES)} messages and ${groupDigits(MEMORY_TURNS)} turns about memory`);
    for (const [name, texts] of Object.entries(questions(corpus, facts))) {
      const pairs = [];
      for (const fact of texts) {
        const verdict = () => diagnose(ctx, { profile: 'default', fact, askProvider: false });
        pairs.push(await timePair(RUNS, verdict, () => searchSessions(ctx, { profile: 'default', q: fact })));
      }
      const [ours, search] = [median(pairs.map(([time]) => time)), median(pairs.map(([, time]) => time))];
      report({
        name: `verdict, ${name}`,
        ours: `${ms(ours)} (${(ours / search).toFixed(1)} searches)`,
        baseline: `one search: ${ms(search)}`,
        target: `${MAX_SEARCHES} searches`,
        met: ours <= search * MAX_SEARCHES,
      });
    }
    const lost = () => listLost(ctx, { profile: 'default', dismissed: false });
    report({ name: 'lost memories, first time', ours: ms(await timeOnce(lost)) });
    report({ name: 'lost memories, again', ours: ms(await timeOnce(lost)) });
  } finally {
    await ctx.close();
    await sandbox.remove();
  }
};

function questions({ pool, needles }: Corpus, facts: string[]): Record<string, string[]> {
  const timed = chooseQueries(pool);
  const named = (name: string) => timed.find((query) => query.name === name)?.texts ?? [];
  const every = (remainder: number) =>
    spread(
      facts.filter((_, index) => index % 10 === remainder),
      5,
    );
  return {
    'a claimed fact': every(0),
    'a refused fact': every(1),
    'a fact mentioned once': spread(needles, 5).map(({ query }) => query),
    'an entry': [DEMO_NOTES.orchardDatabase, DEMO_NOTES.coffee, DEMO_NOTES.recipes],
    'an English question': named('English question'),
    'a Chinese question': named('Chinese question'),
    'a common English word': named('medium English word'),
    'a rare English word': named('rare English word'),
    'a common Chinese word': named('common two-character word'),
  };
}

/** One turn in ten only claims, and one in ten is refused. */
function memoryTurn(fact: string, index: number): SampleSession {
  const messages = turns(`Remember this: ${fact}`, "I'll remember that.");
  const result = index % 10 === 1 ? { success: false, error: 'Memory is full.' } : { success: true };
  if (index % 10 !== 0)
    messages.splice(1, 0, ...memoryCall({ action: 'add', target: 'memory', content: fact }, result));
  return { id: `memory_${index}`, model: 'small', startedAt: Date.UTC(2025, 0) / 1000 + index * 25_000, messages };
}
