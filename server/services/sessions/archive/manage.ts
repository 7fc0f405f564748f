import fs from 'node:fs';
import path from 'node:path';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { listSessionFiles, sessionFilesFolder } from '@/server/hermes/session-files';
import { AppError } from '@/server/rules/errors';
import { sum } from '@/server/rules/sessions/lists';
import { removeIndex, withIndexLock } from '@/server/storage/search-index/files';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../../context';
import type { ProfileInput } from '../../schemas';
import { deleteForGood } from '../recorded/delete-session';
import { countRecorded, exportRecorded } from '../recorded/export-recorded';
import { importSessionFiles } from '../recorded/import-files';
import { changeSessions } from '../recorded/marker';
import { allScopes, isArchive, type Scope } from '../scopes';
import type { ArchiveInput, ArchiveStatus, ArchiveSwitched, SetArchiveInput } from './schemas';
import { archiveSettingPath, isArchiveOn } from './setting';

export async function readArchive(ctx: Context, input: ArchiveInput): Promise<ArchiveStatus> {
  const profiles = await Promise.all(archivesOf(ctx, input).map(describe));
  return {
    enabled: profiles.some((each) => each.enabled),
    sessions: sum(profiles, (each) => each.sessions),
    pruned: sum(profiles, (each) => each.pruned),
    due: sum(profiles, (each) => each.due),
    bytes: sum(profiles, (each) => each.bytes),
    olderFiles: sum(profiles, (each) => each.olderFiles),
    profiles,
  };
}

/** The copying is left to the indexer, which stops when this turns it off. Nothing is deleted. */
export async function setArchive(ctx: Context, input: SetArchiveInput): Promise<ArchiveSwitched> {
  await ctx.db();
  const imports: ArchiveSwitched['imports'] = [];
  for (const scope of archivesOf(ctx, input)) {
    const { profile } = scope;
    if (isArchiveOn(ctx, profile) === input.enabled) continue;
    // Only the first time, so that what the user has deleted since does not come back.
    const isFirstTime = scope.stamp() === undefined;
    ensureDirectory(path.dirname(archiveSettingPath(ctx, profile.key)));
    writeFileAtomic(archiveSettingPath(ctx, profile.key), input.enabled ? 'on' : 'off');
    if (isFirstTime && countOlderFiles(profile) > 0)
      imports.push({ ...(await importSessionFiles(ctx, { profile: profile.name })), profile: profile.name });
  }
  return { ...(await readArchive(ctx, input)), imports };
}

/** With the sessions that were recorded or imported here, since an older home's files are among those. */
export async function exportArchive(ctx: Context, input: ProfileInput) {
  const profile = resolveProfile(ctx.home, input.profile);
  const sessions = await countRecorded(ctx, profile);
  if (sessions > 0) return { sessions, lines: exportRecorded(ctx, profile) };
  const message = `The archive of ${profile.name} is empty. Turn it on with "memdesk sessions archive on".`;
  throw new AppError('invalid_input', message);
}

/** Turns it off, and deletes every copy for good. */
export async function clearArchive(ctx: Context, input: ProfileInput): Promise<ArchiveStatus> {
  const profile = resolveProfile(ctx.home, input.profile);
  await setArchive(ctx, { profile: profile.name, enabled: false });
  const { agentSession } = await ctx.db();
  // The index's lock keeps the copier away. The setting goes last, so that a kill leaves no copy out of sight.
  await withIndexLock(ctx.dataDirectory, async () => {
    const where = { profilePath: profile.key, archiveState: { not: null } };
    const ids = (await agentSession.findMany({ where, select: { id: true } })).map(({ id }) => id);
    if (ids.length > 0) await changeSessions(ctx, profile.key, () => deleteForGood(ctx, profile.key, ids));
    for (const { file } of archivesOf(ctx, input)) removeIndex(file);
    fs.rmSync(archiveSettingPath(ctx, profile.key), { force: true });
  });
  return readArchive(ctx, input);
}

function archivesOf(ctx: Context, { profile }: ArchiveInput): Scope[] {
  return allScopes(ctx, profile).filter(isArchive);
}

async function describe(scope: Scope): Promise<ArchiveStatus['profiles'][number]> {
  const { ctx, profile } = scope;
  const enabled = isArchiveOn(ctx, profile);
  const figures = { sessions: 0, pruned: 0, due: 0, bytes: 0 };
  if (scope.stamp() !== undefined) {
    const { agentSession } = await ctx.db();
    const groups = await agentSession.groupBy({
      by: 'archiveState',
      where: { profilePath: profile.key, archiveState: { not: null } },
      _count: { _all: true, archivedBytes: true },
      _sum: { archivedBytes: true },
    });
    for (const { archiveState, _count, _sum } of groups) {
      figures.sessions += _count.archivedBytes;
      figures.bytes += _sum.archivedBytes ?? 0;
      if (archiveState === 'pruned') figures.pruned = _count._all;
      if (archiveState === 'due' && enabled) figures.due = _count._all;
    }
  }
  return { profile: profile.name, enabled, ...figures, olderFiles: countOlderFiles(profile) };
}

function countOlderFiles(profile: Profile): number {
  return listSessionFiles(sessionFilesFolder(profile)).length;
}
