import { listProfiles } from '@/server/hermes/profiles';
import { StateDb } from '@/server/hermes/state-db/connection';
import { stateDbPath, stateDbStamp } from '@/server/hermes/state-db/file';
import { findSessionsHolding } from '@/server/hermes/state-db/find-text';
import { toProblem } from '@/server/rules/errors';
import { rewriteDeeply } from '@/server/rules/rewrite-text';
import { sum } from '@/server/rules/sessions/lists';
import { sequenceExpression } from '@/server/storage/search-index/postings';
import { startMeter } from '../background/progress';
import type { Context } from '../context';
import type { Eraser } from '../eraser';
import type { Holder } from '../feature';
import { readIndexes } from './ranking/look-up';
import { changeSessions } from './recorded/marker';
import { rewriteToolCalls, toolCallsOf, type Scrub } from './recorded/rows';
import { findScopes } from './scopes';
import { removeIndexes } from './update-index';

export async function eraseFromSessions(ctx: Context, eraser: Eraser): Promise<void> {
  await eraseFromIndex(ctx, eraser);
  await eraseFromRecords(ctx, eraser);
}

/**
 * Counts the indexed passages that hold the text's words, and throws every index away. Nothing less is sure:
 * the words of a deleted message stay in FTS5's pages until they are merged. The next build leaves the text out.
 */
async function eraseFromIndex(ctx: Context, eraser: Eraser): Promise<void> {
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

/** Covers every profile of every home, and counts the messages, titles and snapshots that held the text. */
async function eraseFromRecords(ctx: Context, eraser: Eraser): Promise<void> {
  const blank: Scrub = (stored) => rewriteDeeply(stored, eraser.blank);
  const database = await ctx.db();
  const sessions = await database.agentSession.findMany({ select: { key: true, profilePath: true } });
  const meter = startMeter(ctx, 'records', sessions.length);
  for (const { key, profilePath } of sessions) {
    meter.passed(1);
    const select = { title: true, snapshot: true, messages: { select: { id: true, content: true, toolCalls: true } } };
    const session = await database.agentSession.findUnique({ where: { key }, select });
    if (!session) continue;
    const { title, snapshot } = session;
    const blanked = { title: title && blank(title), snapshot: snapshot && blank(snapshot) };
    const header = blanked.title === title && blanked.snapshot === snapshot ? undefined : blanked;
    const messages = session.messages.flatMap((row) => {
      const next = { id: row.id, content: blank(row.content), toolCalls: rewriteToolCalls(toolCallsOf(row), blank) };
      return next.content === row.content && next.toolCalls === row.toolCalls ? [] : next;
    });
    const changed = messages.length + (header ? 1 : 0);
    eraser.changed('conversation', { count: changed });
    if (eraser.dryRun || changed === 0) continue;
    await changeSessions(ctx, profilePath, () =>
      database.$transaction([
        ...messages.map(({ id, ...data }) => database.agentMessage.updateMany({ where: { id }, data })),
        database.agentSession.updateMany({ where: { key }, data: { ...header, version: { increment: 1 } } }),
      ]),
    );
  }
}
