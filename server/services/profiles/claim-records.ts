import { resolveProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { TARGETS } from '@/server/rules/targets';
import type { Database } from '@/server/storage/database';
import { assignIdentity, identifyFolder } from '@/server/system/folder-identity';
import type { Context } from '../context';
import { FEATURES } from '../features';
import { announceChange } from '../watcher';
import { findEarlierRecords, listEarlierRecords } from './earlier-records';
import type { ClaimInput, EarlierList } from './schemas';

/** The owner says that a profile is an earlier one. What it has recorded meanwhile joins the earlier records. */
export async function claimRecords(ctx: Context, input: ClaimInput): Promise<EarlierList> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { identity, name, candidates } = await findEarlierRecords(ctx, input.id);
  if (!candidates.includes(profile.name)) {
    const message = `These records are of another profile, '${name}', which was in use beside '${profile.name}' or is of another kind.`;
    throw new AppError('records_of_another', message, { name, profile: profile.name });
  }
  const interim = identifyFolder(ctx.home.registry, profile.path);
  // The identity changes last, so that a claim which was cut short is simply offered again.
  await mergeRows(await ctx.db(), interim.key, identity.key);
  for (const feature of FEATURES) await feature.mergeRecords?.(ctx, interim, identity);
  assignIdentity(ctx.home.registry, profile.path, identity);
  for (const topic of ['profiles', 'memory', 'agents', 'sessions', 'update']) announceChange(ctx, topic);
  return listEarlierRecords(ctx);
}

/** Covers every table that has the column. Where both have a row of the same name, the earlier one counts. */
async function mergeRows(database: Database, from: string, to: string): Promise<void> {
  const tables = await database.$queryRaw<{ name: string }[]>`
    SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'profilePath'`;
  const steps = [];
  for (const target of TARGETS) {
    const edge = (profilePath: string, sequence: 'asc' | 'desc') =>
      database.revision.findFirst({ where: { profilePath, target }, orderBy: { sequence } });
    const [last, first] = [await edge(to, 'desc'), await edge(from, 'asc')];
    if (!last || !first) continue;
    // The state in which the profile was found again is no change.
    const repeats = first.hash === last.hash;
    if (repeats) steps.push(database.revision.deleteMany({ where: { id: first.id } }));
    const data = { profilePath: to, sequence: { increment: last.sequence - Number(repeats) } };
    steps.push(database.revision.updateMany({ where: { profilePath: from, target }, data }));
  }
  for (const { name } of tables) {
    steps.push(
      database.$executeRawUnsafe(`UPDATE OR IGNORE "${name}" SET profilePath = ? WHERE profilePath = ?`, to, from),
    );
  }
  await database.$transaction(steps);
}
