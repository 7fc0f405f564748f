import { openContext } from '@/server/services/context';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { updateIndex } from '@/server/services/sessions/update-index';
import { createSandbox } from '@/test/support/sandbox';
import { addSessions, stateDbFile } from '@/test/support/state-db';
import { report, type Bench } from './harness';
import { buildBaseline, HermesBaseline } from './search/hermes-baseline';
import { readRecallSets, type RecallSet } from './search/reference';

const TARGETS = { 'locomo.json': 86, 'kdconv.json': 90 };
const TOP = 5;

/** R@5: the mean share of a question's right sessions that are among the first five results. */
export const run: Bench = async ({ dataDirectory }) => {
  for (const [file, target] of Object.entries(TARGETS)) {
    const sets = readRecallSets(dataDirectory, file);
    if (!sets) {
      console.log(`  ${file}: skipped. Pass a folder that holds search/${file}.`);
      continue;
    }
    const { ours, hermes, questions } = await measure(sets);
    report({
      name: `R@5, ${file} (${questions} questions)`,
      ours: ours.toFixed(1),
      baseline: `Hermes's strategy ${hermes.toFixed(1)}`,
      target: String(target),
      met: ours >= target,
    });
  }
};

async function measure(sets: readonly RecallSet[]) {
  const sandbox = createSandbox();
  const ctx = openContext(undefined, sandbox.env);
  const sums = { ours: 0, hermes: 0, questions: 0 };
  try {
    for (const [place, { sessions, questions }] of sets.entries()) {
      const profile = `set-${place}`;
      const samples = sessions.map((session) => ({
        ...session,
        messages: session.messages.map(({ role, text }) => ({ role, content: text })),
      }));
      addSessions(sandbox, samples, profile);
      buildBaseline(stateDbFile(sandbox, profile), sandbox.at(`${profile}.db`));
      const baseline = new HermesBaseline(sandbox.at(`${profile}.db`));
      await updateIndex(ctx, { profile });
      for (const { query, sessions: right } of questions) {
        const share = (ids: string[]) => right.filter((id) => ids.slice(0, TOP).includes(id)).length / right.length;
        const { results } = await searchSessions(ctx, { q: query, profile, limit: TOP });
        sums.ours += share(results.map((result) => result.sessionId));
        sums.hermes += share(baseline.search(query));
        sums.questions++;
      }
      baseline.close();
    }
  } finally {
    await ctx.close();
    await sandbox.remove();
  }
  const { ours, hermes, questions } = sums;
  return { ours: (100 * ours) / questions, hermes: (100 * hermes) / questions, questions };
}
