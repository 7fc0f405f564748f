import type { Profile } from '@/server/hermes/profiles';
import type { Context } from '../../context';
import { moveArchiveSetting } from '../archive/setting';
import { deleteForGood } from './delete-session';
import { changeSessions } from './marker';

type Keyed = Pick<Profile, 'key'>;

/** A claim has moved all but the sessions that both have, as two archives of one state.db do. The longer copy stays. */
export async function mergeSessions(ctx: Context, from: Keyed, to: Keyed): Promise<void> {
  const database = await ctx.db();
  await changeSessions(ctx, to.key, async () => {
    const twins = await database.$queryRaw<{ id: string; isLonger: bigint }[]>`
      SELECT later.id, (SELECT count(*) FROM AgentMessage WHERE sessionKey = later.key)
        > (SELECT count(*) FROM AgentMessage WHERE sessionKey = earlier.key) AS isLonger
      FROM AgentSession later JOIN AgentSession earlier ON earlier.profilePath = ${to.key} AND earlier.id = later.id
      WHERE later.profilePath = ${from.key} AND later.key != earlier.key`;
    const idsWhere = (isLonger: boolean) =>
      twins.filter((twin) => Boolean(twin.isLonger) === isLonger).map(({ id }) => id);
    await deleteForGood(ctx, from, idsWhere(false));
    await deleteForGood(ctx, to, idsWhere(true));
    await database.agentSession.updateMany({ where: { profilePath: from.key }, data: { profilePath: to.key } });
    moveArchiveSetting(ctx, from, to);
  });
}
