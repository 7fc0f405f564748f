import fs from 'node:fs';
import path from 'node:path';
import { stageProfile } from '@/server/hermes/create-profile';
import { replaceDatabase } from '@/server/hermes/database-files';
import { isDatabaseFile, livePath, memoryTargetOf, totalBytes } from '@/server/hermes/home-files';
import { DEFAULT_PROFILE, homeKey } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { notice } from '@/server/rules/install/update-notices';
import { truncate } from '@/server/rules/text';
import { ERASED_MARK } from '@/server/storage/erasures';
import { shelfOf, withPointsLock } from '@/server/storage/restore-points';
import { assignIdentity, listIdentities } from '@/server/system/folder-identity';
import { withFileErrors } from '@/server/system/fs-errors';
import { startMeter } from '../../background/progress';
import type { Context } from '../../context';
import { withInstallHeld } from '../runs';
import { describePoint, pairProfiles } from './list-points';
import { withoutBlanks, writeLike } from './saved-profile';
import type { BringBackInput, BroughtBack } from './schemas';

/** Makes a deleted profile again, whole or not at all. It gets its history back, and none of its tokens. */
export function bringBackProfile(ctx: Context, input: BringBackInput): Promise<BroughtBack> {
  return withInstallHeld(ctx, () => withPointsLock(ctx.dataDirectory, () => bringBack(ctx, input)));
}

async function bringBack(ctx: Context, { id, profile: storedName, name = storedName }: BringBackInput) {
  const shelf = shelfOf(ctx);
  const point = shelf.read(id);
  const pair = pairProfiles(ctx, point).find(({ stored }) => stored.name === storedName);
  if (!pair || storedName === DEFAULT_PROFILE) {
    const subject = truncate(storedName, 80);
    throw new AppError('not_found', `Restore point ${id} has no deleted profile '${subject}'.`, { subject });
  }
  if (pair.profile) {
    const { name: profile, path: folder } = pair.profile;
    const message = `That profile still exists, as '${profile}'. Restore its files one by one, or roll back.`;
    throw new AppError('profile_exists', message, { profile, path: folder });
  }
  const { files, key = path.join(homeKey(ctx.home), 'profiles', storedName) } = pair.stored;
  const meter = startMeter(ctx, 'copying', totalBytes(files));
  const notices = describePoint(ctx, point).conversations ? [] : [notice('point_partial', {})];
  using staged = stageProfile(ctx.home, name);
  for (const file of files) {
    const copy = await shelf.verifiedPath(id, { ...file, profile: storedName });
    const destination = livePath({ path: staged.folder }, file);
    meter.passed(file.bytes);
    // Facts that were kept outside the profile have outlived it, and are newer than ours.
    if (fs.existsSync(destination)) continue;
    if (isDatabaseFile(file.path)) {
      await replaceDatabase(destination, copy, id);
      continue;
    }
    const saved = withFileErrors(copy, () => fs.readFileSync(copy));
    const content = memoryTargetOf(file.path) ? withoutBlanks(saved) : saved;
    if (content.includes(ERASED_MARK)) notices.push(notice('erased_text', { profile: name, file: file.path }));
    writeLike(copy, destination, content);
  }
  const profile = staged.commit();
  // It may live on in another home.
  if (!listIdentities(ctx.home.registry).some((other) => other.key === key && other.present)) {
    await (await ctx.db()).agentToken.deleteMany({ where: { profilePath: key } });
    assignIdentity(ctx.home.registry, profile.path, { key, placeKey: key });
  }
  return { name: profile.name, path: profile.path, notices };
}
