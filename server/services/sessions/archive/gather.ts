import { crc32 } from 'node:zlib';
import type { Profile } from '@/server/hermes/profiles';
import { stateDbIdentity } from '@/server/hermes/state-db/file';
import { hasCode } from '@/server/rules/errors';
import { sessionsOf } from '@/server/rules/sessions/lineage';
import { inBatches } from '@/server/rules/sessions/lists';
import type { SessionReader, StoreMark } from '@/server/rules/sessions/stored';
import type { AgentSession } from '@/server/storage/generated/client';
import type { Gathered } from '@/server/storage/search-index/files';
import { fingerprint } from '@/server/system/read-file';
import type { Context } from '../../context';
import { listChanges, REST_MS_PER_SESSION } from '../follow';
import { changeSessions } from '../recorded/marker';
import { Scope } from '../scopes';
import { hermesSource } from '../sources';
import { copyDue } from './copy';
import { archiveSettingPath, isArchiveOn } from './setting';

type Row = Pick<AgentSession, 'id' | 'archiveState' | 'hermesVersion'>;

/** Few enough for one short transaction, and for one statement's parameters. */
const BATCH = 900;

/** Follows state.db. While the archive is off it copies nothing, but still notes which of its copies Hermes has lost. */
export async function gather(
  { ctx, profile }: Scope,
  earlier: Gathered | undefined,
  deadline: number,
): Promise<Gathered> {
  const basis = `${fingerprint(archiveSettingPath(ctx, profile.key))} ${stateDbIdentity(profile)}`;
  const rest = (earlier?.mark?.sessions ?? 0) * REST_MS_PER_SESSION;
  const kept = earlier?.basis === basis && Math.abs(Date.now() - earlier.listedAt) < rest ? earlier : undefined;
  const listedAt = kept?.listedAt ?? Date.now();
  try {
    if (hermesSource.stamp(ctx, profile) !== undefined) {
      using reader = await hermesSource.open(ctx, profile);
      const mark = await compare(ctx, profile, reader, kept?.mark);
      const due = isArchiveOn(ctx, profile) ? await copyDue(ctx, profile, reader, deadline) : 0;
      return { basis, mark, listedAt, due };
    }
  } catch (error) {
    if (!hasCode(error, 'state_db_damaged')) throw error;
  }
  // With state.db gone or ruined, the copies are all that there is. They are hidden again if it comes back.
  await markPruned(ctx, profile, await readRows(ctx, profile));
  return { basis, listedAt, due: 0 };
}

async function compare(ctx: Context, profile: Profile, reader: SessionReader, since?: StoreMark) {
  const countKnown = async (ids: string[]) =>
    (await readRows(ctx, profile, ids)).filter((row) => row.archiveState !== 'pruned').length;
  const { lineages, mark, isWhole } = await listChanges(reader, since, countKnown);
  // The oldest are the next to be pruned, so they are the first to be copied.
  const sessions = sessionsOf(lineages).sort((a, b) => (a.lastActiveAt ?? 0) - (b.lastActiveAt ?? 0));
  const ids = isWhole ? undefined : sessions.map(({ id }) => id);
  const versions = await reader.versions(ids);
  const unseen = new Map((await readRows(ctx, profile, ids)).map((row) => [row.id, row]));
  const due = sessions.flatMap(({ id, source, endedAt, title }) => {
    const row = unseen.get(id);
    unseen.delete(id);
    const version = `${versions.get(id)}:${endedAt}:${crc32(title ?? '')}`;
    const isBack = row?.archiveState === 'pruned';
    // A session that was imported under this id stays as it is.
    if (row?.archiveState === null) return [];
    return row?.hermesVersion === version && !isBack ? [] : { id, source, version, isBack };
  });

  const database = await ctx.db();
  for (const batch of inBatches(due, BATCH)) {
    const note = () => database.$executeRaw`
      INSERT INTO AgentSession (profilePath, id, source, hermesVersion, archiveState)
      SELECT ${profile.key}, value ->> 'id', value ->> 'source', value ->> 'version', 'due'
      FROM json_each(${JSON.stringify(batch)}) AS item ORDER BY item.key
      ON CONFLICT (profilePath, id) DO UPDATE SET hermesVersion = excluded.hermesVersion, archiveState = 'due'
      WHERE archiveState IS NOT NULL`;
    await (batch.some(({ isBack }) => isBack) ? changeSessions(ctx, profile.key, note) : note());
  }
  await markPruned(ctx, profile, [...unseen.values()]);
  return mark;
}

async function markPruned(ctx: Context, profile: Profile, gone: readonly Row[]): Promise<void> {
  const database = await ctx.db();
  const ids = gone
    .filter(({ archiveState }) => archiveState === 'due' || archiveState === 'copied')
    .map(({ id }) => id);
  for (const batch of inBatches(ids, BATCH)) {
    const where = { profilePath: profile.key, id: { in: batch } };
    await changeSessions(ctx, profile.key, () =>
      database.$transaction([
        database.agentSession.deleteMany({ where: { ...where, messages: { none: {} } } }),
        database.agentSession.updateMany({ where, data: { archiveState: 'pruned', version: { increment: 1 } } }),
      ]),
    );
  }
}

async function readRows(ctx: Context, { key }: Profile, ids?: readonly string[]): Promise<Row[]> {
  const database = await ctx.db();
  if (!ids)
    return database.$queryRaw`SELECT id, archiveState, hermesVersion FROM AgentSession WHERE profilePath = ${key}`;
  return database.$queryRaw`SELECT id, archiveState, hermesVersion FROM AgentSession
    WHERE profilePath = ${key} AND id IN (SELECT value FROM json_each(${JSON.stringify(ids)}))`;
}
