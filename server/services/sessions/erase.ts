import { listProfiles } from '@/server/hermes/profiles';
import { StateDb } from '@/server/hermes/state-db/connection';
import { stateDbPath, stateDbStamp } from '@/server/hermes/state-db/file';
import { findSessionsHolding } from '@/server/hermes/state-db/find-text';
import { toProblem } from '@/server/rules/errors';
import { sum } from '@/server/rules/sessions/lists';
import { sequenceExpression } from '@/server/storage/search-index/postings';
import type { Context } from '../context';
import type { Eraser } from '../eraser';
import type { Holder } from '../feature';
import { removeIndexes } from './indexing/remove-indexes';
import { readIndexes } from './ranking/look-up';
import { findScopes } from './scopes';

/**
 * Counts the indexed passages that hold the text's words, and throws every index away. Nothing less is sure:
 * the words of a deleted message stay in FTS5's pages until they are merged. The next build leaves the text out.
 */
export async function eraseFromIndex(ctx: Context, eraser: Eraser): Promise<void> {
  const expression = sequenceExpression(eraser.text);
  const count = await readIndexes(findScopes(ctx), (indexes) =>
    sum(indexes, ({ postings }) => postings.documents(expression).length),
  );
  if (!eraser.dryRun) await removeIndexes(ctx, () => true);
  eraser.changed('index', { count, quote: false });
}

/** Scans state.db itself, since the index leaves out tool output, prompts and rewound turns. */
export async function findInConversations(ctx: Context, text: string): Promise<Holder[]> {
  const holders: Holder[] = [];
  for (const profile of listProfiles(ctx.home).filter((candidate) => stateDbStamp(candidate) !== undefined)) {
    const hold = (location: string) => holders.push({ kind: 'conversation', profile: profile.name, location });
    try {
      using state = await StateDb.open(stateDbPath(profile));
      (await findSessionsHolding(state, text)).forEach(hold);
    } catch (error) {
      hold(`Not checked. ${toProblem(error).message}`);
    }
  }
  return holders;
}
