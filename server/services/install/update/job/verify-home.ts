import fs from 'node:fs';
import { readConfig } from '@/server/hermes/config';
import { isSound } from '@/server/hermes/database-files';
import { isDatabaseFile, livePath, memoryTargetOf } from '@/server/hermes/home-files';
import { asText } from '@/server/hermes/status-file';
import { listPackages, listProviderPackages, type Package } from '@/server/hermes/updater/packages';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { decodeLeniently } from '@/server/rules/encoding';
import { toProblem } from '@/server/rules/errors';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { isRecord, parseJson } from '@/server/rules/text';
import type { RestorePoint, StoredFile } from '@/server/storage/restore-points';
import type { Context } from '../../../context';
import { pairProfiles } from '../../restore-points/list-points';
import { SavedProfile } from '../../restore-points/saved-profile';
import { countMissing } from '../plan-rollback';

/** Requests to pair and their rate limits expire by themselves. */
const COUNTED_FILES = /^cron\/jobs\.json$|approved\.json$|^feishu_comment_pairing\.json$/;

/** Compares the home with its restore point. Whatever it finds is a warning, since Hermes does start. */
export async function verifyHome(ctx: Context, tools: Toolbox, point: RestorePoint): Promise<Notice[]> {
  const installed = (await listPackages(tools))?.packages;
  const notices: Notice[] = [];
  for (const { stored, profile } of pairProfiles(ctx, point)) {
    const { name, provider, files } = stored;
    if (!profile) {
      notices.push(notice('profile_gone', { profile: name }));
      continue;
    }
    const saved = new SavedProfile(ctx, point, profile);
    notices.push(...checkProvider(saved, provider, installed));
    for (const file of files) {
      const unchecked = (error: unknown) =>
        notice('not_verified', { profile: name, file: file.path, reason: toProblem(error).message });
      const found = await checkFile(saved, file).catch(unchecked);
      if (found) notices.push(found);
    }
  }
  return notices;
}

function checkProvider({ ctx, point: { install }, profile }: SavedProfile, before: string, installed?: Package[]) {
  const config = readConfig(profile, ctx.env);
  const after = asText(config.get('memory.provider')) ?? '';
  if (config.problem) return [];
  if (after !== before) return [notice('provider_changed', { profile: profile.name, before, after })];
  if (after === '' || !installed || !install) return [];
  const lacks = (list: readonly Package[], name: string) => !list.some((item) => item.name === name);
  // Hermes installs some of these on first use, so one that was never there is not missing.
  const lost = listProviderPackages(after, profile, install.directory).filter(
    (name) => lacks(installed, name) && !(install.packages && lacks(install.packages, name)),
  );
  if (lost.length === 0) return [];
  return [notice('provider_package_missing', { profile: profile.name, provider: after, packages: lost.join(', ') })];
}

async function checkFile(saved: SavedProfile, file: StoredFile): Promise<Notice | undefined> {
  const { point, profile } = saved;
  const subject = { profile: profile.name, file: file.path, point: point.id };
  const live = livePath(profile, file);
  const isCounted = COUNTED_FILES.test(file.path);
  const isMemory = memoryTargetOf(file.path) !== undefined;
  const mustStay =
    isCounted || isMemory || ['config.yaml', '.env', 'SOUL.md', 'auth.json', 'state.db'].includes(file.path);
  if (!fs.existsSync(live)) return mustStay ? notice('file_missing', subject) : undefined;
  if (isDatabaseFile(file.path)) return isSound(live) ? undefined : notice('database_damaged', subject);
  if (!isCounted && !isMemory) return undefined;

  const { now, then } = await saved.versions(file.path);
  if (isMemory) {
    const count = countMissing(then, now);
    return count > 0 ? notice('memory_changed', { ...subject, count }) : undefined;
  }
  const [before, after] = [countRecords(then), countRecords(now)];
  return after < before ? notice('records_lost', { ...subject, before, after }) : undefined;
}

/** Jobs are a list, bare or under "jobs". Paired users are the keys of a mapping. */
function countRecords(bytes: Uint8Array): number {
  const data = parseJson(decodeLeniently(bytes));
  const records = isRecord(data) ? (data.jobs ?? data.approved ?? data) : data;
  return typeof records === 'object' && records !== null ? Object.keys(records).length : 0;
}
