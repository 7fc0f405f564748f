import type { Context } from '../../context';
import { moveArchiveSetting } from '../archive/setting';
import { deleteForGood } from './delete-session';
import { changeSessions } from './marker';

/** A claim has moved all but the sessions that both have, as two archives of one state.db do. The longer copy stays. */
export async function mergeSessions(ctx: Context, from: string, to: string): Promise<void> {
  const database = await ctx.db();
  await changeSessions(ctx, to, async () => {
    const twins = await database.$queryRaw<{ id: string; isLonger: bigint }[]>`
      SELECT later.id, (SELECT count(*) FROM AgentMessage WHERE sessionKey = later.key)
        > (SELECT count(*) FROM AgentMessage WHERE sessionKey = earlier.key) AS isLonger
      FROM AgentSession later JOIN AgentSession earlier ON earlier.profilePath = ${to} AND earlier.id = later.id
      WHERE later.profilePath = ${from} AND later.key != earlier.key`;
    const idsWhere = (isLonger: boolean) =>
      twins.filter((twin) => Boolean(twin.isLonger) === isLonger).map(({ id }) => id);
    await deleteForGood(ctx, from, idsWhere(false));
    await deleteForGood(ctx, to, idsWhere(true));
    await database.agentSession.updateMany({ where: { profilePath: from }, data: { profilePath: to } });
    moveArchiveSetting(ctx, from, to);
  });
}
