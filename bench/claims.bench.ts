import fs from 'node:fs';
import path from 'node:path';
import { openContext } from '@/server/services/context';
import { turns, writeSampleSessions } from '@/server/services/demo/sample-state-db';
import { findMemoryTurns } from '@/server/services/doctor/lost-turns';
import { TurnFinder } from '@/server/services/doctor/turns';
import { updateIndex } from '@/server/services/sessions/update-index';
import { createSandbox } from '@/test/support/sandbox';
import { report, type Bench } from './harness';

interface Exchange {
  lang: 'en' | 'zh';
  user: string;
  assistant: string;
  claim: boolean;
  request: boolean;
}

const TARGETS = { precision: 95, recall: 85 };

/**
 * Writes each model-labelled exchange into a state.db, and finds claims as the list of lost memories does.
 * The set is held out: a pattern that is changed to fit one of its lines spends it, so no miss is printed.
 */
export const run: Bench = async () => {
  const lines = fs
    .readFileSync(path.join(import.meta.dirname, 'data/claims.jsonl'), 'utf8')
    .trim()
    .split('\n');
  const exchanges = lines.map((line, index) => ({ id: `exchange_${index}`, ...(JSON.parse(line) as Exchange) }));
  const sandbox = createSandbox();
  const ctx = openContext(undefined, sandbox.env);
  try {
    const sessions = exchanges.map(({ id, user, assistant }) => ({
      id,
      startedAt: 1.77e9,
      messages: turns(user, assistant),
    }));
    writeSampleSessions(sandbox.at('state.db'), sessions);
    await updateIndex(ctx, {});
    const found = await findMemoryTurns(new TurnFinder(ctx, 'default'), exchanges.length);
    for (const label of ['claim', 'request'] as const) {
      const detected = new Set(found.filter((turn) => turn[label]).map(({ conversation }) => conversation.sessionId));
      for (const lang of ['all', 'en', 'zh']) {
        const some = exchanges.filter((exchange) => lang === 'all' || exchange.lang === lang);
        const right = some.filter((exchange) => exchange[label] && detected.has(exchange.id)).length;
        const totals = {
          precision: some.filter(({ id }) => detected.has(id)).length,
          recall: some.filter((exchange) => exchange[label]).length,
        };
        for (const measure of ['precision', 'recall'] as const) {
          const percent = (right / totals[measure]) * 100;
          const target = TARGETS[measure];
          report({
            name: `${label} ${measure}, ${lang} (${some.length} exchanges)`,
            ours: `${percent.toFixed(1)}% (${right}/${totals[measure]})`,
            ...(label === 'claim' && lang === 'all' && { target: `${target}%`, met: percent >= target }),
          });
        }
      }
    }
  } finally {
    await ctx.close();
    await sandbox.remove();
  }
};
