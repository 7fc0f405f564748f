import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_PROFILE, homeKey, listProfiles, type Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { shelfAt } from '@/server/storage/restore-points';
import { listIdentities, type FolderIdentity } from '@/server/system/folder-identity';
import { sha256 } from '@/server/system/hash';
import { writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../context';
import { announceChange } from '../watcher';
import type { EarlierInput, EarlierList, EarlierRecords } from './schemas';

// A copy of a profile and a new profile of the same name look alike, so only the owner can say which this is.

type Earlier = EarlierRecords & { identity: FolderIdentity };

/** The records of profiles whose folder is gone, each with the profiles that may be the same one. */
export async function listEarlierRecords(ctx: Context): Promise<EarlierList> {
  return { records: (await findAll(ctx)).map(({ identity, ...view }) => view) };
}

export async function findEarlierRecords(ctx: Context, id: string): Promise<Earlier> {
  const found = (await findAll(ctx)).find((earlier) => earlier.id === id);
  if (found) return found;
  const message = `There are no earlier records '${truncate(id, 80)}'. "memdesk profile earlier" lists them.`;
  throw new AppError('not_found', message, { subject: truncate(id, 80) });
}

/** Stops the question. The records stay, and can still be claimed. */
export async function keepApart(ctx: Context, { id }: EarlierInput): Promise<EarlierList> {
  await findEarlierRecords(ctx, id);
  writeFileAtomic(apartFile(ctx, id), '');
  announceChange(ctx, 'profiles');
  return listEarlierRecords(ctx);
}

async function findAll(ctx: Context): Promise<Earlier[]> {
  const database = await ctx.db();
  const by = { by: 'profilePath', _count: true } as const;
  const [revisions, conversations, tokens] = [
    await database.revision.groupBy({ ...by, _min: { id: true }, _max: { id: true } }),
    await database.agentSession.groupBy(by),
    await database.agentToken.groupBy(by),
  ];
  const of = <Row extends { profilePath: string }>(rows: Row[], key: string) =>
    rows.find((row) => row.profilePath === key);
  const profiles = listProfiles(ctx.home);
  // Asking for the keys also notes where a renamed profile is now.
  const firstRevisions = new Map(profiles.map((profile) => [profile, of(revisions, profile.key)?._min.id ?? Infinity]));
  const stored = [...revisions, ...conversations, ...tokens].map((row) => row.profilePath);

  return listGone(ctx, stored).flatMap((identity) => {
    const { key, placeKey } = identity;
    const name =
      path.basename(path.dirname(identity.path)) === 'profiles' ? path.basename(identity.path) : DEFAULT_PROFILE;
    const counts = {
      revisions: of(revisions, key)?._count ?? 0,
      conversations: of(conversations, key)?._count ?? 0,
      tokens: of(tokens, key)?._count ?? 0,
      restorePoints: placeKey === homeKey(ctx.home) ? 0 : shelfAt(ctx.dataDirectory, placeKey).ids().length,
    };
    if (Object.values(counts).every((count) => count === 0)) return [];
    // Two profiles that were in use side by side are not the same one.
    const mayBe = (profile: Profile) =>
      (profile.name === DEFAULT_PROFILE) === (name === DEFAULT_PROFILE) &&
      (firstRevisions.get(profile) ?? 0) > (of(revisions, key)?._max.id ?? 0);
    const id = sha256(key).slice(0, 8);
    const candidates = profiles.filter(mayBe).map((profile) => profile.name);
    const unanswered = candidates.length > 0 && !fs.existsSync(apartFile(ctx, id));
    return { id, name, path: identity.path, ...counts, candidates, unanswered, identity };
  });
}

/** A key that the registry lacks is from before there was one, and is the path of its folder. */
function listGone(ctx: Context, storedKeys: string[]): FolderIdentity[] {
  const known = listIdentities(ctx.home.registry);
  const isHeld = (key: string) => known.some((other) => other.present && other.key === key);
  const unknown = [...new Set(storedKeys)]
    .filter((key) => !known.some((other) => other.key === key))
    .filter((key) => !fs.existsSync(key) || known.some((other) => other.present && other.path === key));
  return [...known.filter(({ key }) => !isHeld(key)), ...unknown.map((key) => ({ key, placeKey: key, path: key }))];
}

function apartFile(ctx: Context, id: string): string {
  return path.join(ctx.home.registry, `.apart-${id}`);
}
