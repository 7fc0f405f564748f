import { openContext } from '@/server/services/context';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { updateIndex } from '@/server/services/sessions/update-index';
import { createSandbox } from '@/test/support/sandbox';
import { addSessions, stateDbFile } from '@/test/support/state-db';
import { report, type Bench } from './harness';
import { buildBaseline, HermesBaseline } from './search/hermes-baseline';
import { readRecallSets, type RecallSet } from './search/reference';
import { seededRandom } from './search/utterances';

const TARGETS = { 'locomo.json': 86, 'kdconv.json': 90 };
const TOP = 5;
const TYPO_MARGIN = 2;

/** R@5: the mean share of a question's right sessions that are among the first five results. */
export const run: Bench = async ({ dataDirectory }) => {
  for (const [file, target] of Object.entries(TARGETS)) {
    const sets = readRecallSets(dataDirectory, file);
    if (!sets) {
      console.log(`  ${file}: skipped. Pass a folder that holds search/${file}.`);
      continue;
    }
    const { ours, misspelt, uncorrected, hermes, questions } = await measure(sets);
    report({
      name: `R@5, ${file} (${questions} questions)`,
      ours: ours.toFixed(1),
      baseline: `Hermes's strategy ${hermes.toFixed(1)}`,
      target: String(target),
      met: ours >= target,
    });
    if (file !== 'locomo.json') continue;
    report({
      name: '  less one letter of the longest word',
      ours: `${misspelt.toFixed(1)} (${(misspelt - ours).toFixed(1)})`,
      baseline: `as typed ${uncorrected.toFixed(1)}`,
      target: `within ${TYPO_MARGIN}`,
      met: ours - misspelt <= TYPO_MARGIN,
    });
  }
};

async function measure(sets: readonly RecallSet[]) {
  const sandbox = createSandbox();
  const ctx = openContext(undefined, sandbox.env);
  const sums = { ours: 0, misspelt: 0, uncorrected: 0, hermes: 0, questions: 0 };
  const random = seededRandom(4);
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
        const score = async (q: string, asTyped = false) =>
          share(
            (await searchSessions(ctx, { q, profile, asTyped, limit: TOP })).results.map(({ sessionId }) => sessionId),
          );
        const typo = dropLetter(query, random);
        sums.ours += await score(query);
        sums.misspelt += await score(typo);
        sums.uncorrected += await score(typo, true);
        sums.hermes += share(baseline.search(query));
        sums.questions++;
      }
      baseline.close();
    }
  } finally {
    await ctx.close();
    await sandbox.remove();
  }
  const { ours, misspelt, uncorrected, hermes, questions } = sums;
  const mean = (sum: number) => (100 * sum) / questions;
  return {
    ours: mean(ours),
    misspelt: mean(misspelt),
    uncorrected: mean(uncorrected),
    hermes: mean(hermes),
    questions,
  };
}

/** Any letter of the longest word, the first and the last included. */
function dropLetter(query: string, random: () => number): string {
  const [longest] = [...query.matchAll(/[a-z]+/gi)].sort((a, b) => b[0].length - a[0].length);
  if (!longest) return query;
  const at = longest.index + Math.floor(random() * longest[0].length);
  return query.slice(0, at) + query.slice(at + 1);
}
