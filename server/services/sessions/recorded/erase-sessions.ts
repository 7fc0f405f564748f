import { rewriteDeeply } from '@/server/rules/rewrite-text';
import { startMeter } from '../../background/progress';
import type { Context } from '../../context';
import type { Eraser } from '../../eraser';
import { changeSessions } from './marker';
import { rewriteToolCalls, toolCallsOf, type Scrub } from './rows';

/** Covers every profile of every home, and counts the messages, titles and snapshots that held the text. */
export async function eraseFromSessions(ctx: Context, eraser: Eraser): Promise<void> {
  const blank: Scrub = (stored) => rewriteDeeply(stored, eraser.blank);
  const database = await ctx.db();
  const sessions = await database.agentSession.findMany({ select: { key: true, profilePath: true } });
  const meter = startMeter(ctx, 'records', sessions.length);
  for (const { key, profilePath } of sessions) {
    meter.passed(1);
    const { header, messages } = await findChanges(ctx, key, blank);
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

async function findChanges(ctx: Context, key: number, blank: Scrub) {
  const { agentSession } = await ctx.db();
  const session = await agentSession.findUnique({
    where: { key },
    select: { title: true, snapshot: true, messages: { select: { id: true, content: true, toolCalls: true } } },
  });
  if (!session) return { messages: [] };
  const header = {
    title: session.title && blank(session.title),
    snapshot: session.snapshot && blank(session.snapshot),
  };
  const messages = session.messages.flatMap((row) => {
    const next = { id: row.id, content: blank(row.content), toolCalls: rewriteToolCalls(toolCallsOf(row), blank) };
    return next.content === row.content && next.toolCalls === row.toolCalls ? [] : [next];
  });
  return {
    header: header.title === session.title && header.snapshot === session.snapshot ? undefined : header,
    messages,
  };
}
