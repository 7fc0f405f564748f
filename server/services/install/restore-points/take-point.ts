import path from 'node:path';
import { readConfig } from '@/server/hermes/config';
import { listGateways } from '@/server/hermes/gateway';
import { isDatabaseFile, type HomeFile } from '@/server/hermes/home-files';
import type { Install } from '@/server/hermes/install';
import { listProfiles, type Profile } from '@/server/hermes/profiles';
import { asText } from '@/server/hermes/status-file';
import { pinCommit } from '@/server/hermes/updater/checkout';
import { readDefaults, readLatestConfigVersion } from '@/server/hermes/updater/defaults';
import { readHead } from '@/server/hermes/updater/git';
import { listPackages } from '@/server/hermes/updater/packages';
import { readVersionAt } from '@/server/hermes/updater/version-at';
import { AppError } from '@/server/rules/errors';
import type { PointKind } from '@/server/rules/install/update';
import { formatBytes } from '@/server/rules/limits';
import {
  clearLitter,
  listPointIds,
  shelfOf,
  withPointsLock,
  writeManifest,
  type RestorePoint,
  type StoredInstall,
} from '@/server/storage/restore-points';
import { freeBytes, syncFolder } from '@/server/system/disk';
import { withFileErrors } from '@/server/system/fs-errors';
import { rename } from '@/server/system/rename';
import { ensureDirectory, syncDirectory } from '@/server/system/write-file';
import { startMeter } from '../../background/progress';
import type { Context } from '../../context';
import { openToolbox } from '../open-toolbox';
import { copyProfile, listProfileFiles } from './copy-profile';
import { checkHealth } from './point-health';
import { loadRedaction } from './redaction';

/** What must stay free, so that Hermes can still save a conversation. */
const RESERVE_BYTES = 16 * 1024 * 1024;

/** A point that guards a restore needs no databases, as one that is replaced is kept beside its successor, and no skills. */
export type PointScope = 'everything' | 'no_conversations' | 'no_databases';

export interface PointRequest {
  kind: PointKind;
  scope: PointScope;
  install: Install | undefined;
  label?: string;
  /** The path of a file to hold whatever the scope. */
  guards?: string;
  log?: (line: string) => void;
}

export function estimatePoint(ctx: Context, scope: PointScope): number {
  const files = listProfiles(ctx.home).flatMap((profile) => filesInScope(ctx, profile, { scope }));
  return files.reduce((sum, file) => sum + file.bytes, 0);
}

export function assertRoomForPoint(ctx: Context, scope: PointScope): void {
  const free = freeBytes(ctx.dataDirectory);
  const needed = estimatePoint(ctx, scope) + (scope === 'no_databases' ? 0 : RESERVE_BYTES);
  if (needed <= free) return;
  const fitsWithout = scope === 'everything' && estimatePoint(ctx, 'no_conversations') + RESERVE_BYTES <= free;
  throw notEnoughSpace(ctx.dataDirectory, needed, fitsWithout);
}

export function notEnoughSpace(place: string, neededBytes: number, fitsWithoutConversations: boolean): AppError {
  const [needed, free] = [formatBytes(neededBytes), formatBytes(freeBytes(place))];
  const offer = fitsWithoutConversations ? ', or go on without conversations (--no-conversations)' : '';
  const message = `This needs ${needed} in ${place}, and ${free} is free. Free some space${offer}.`;
  return new AppError('not_enough_space', message, { path: place, needed, free, fitsWithoutConversations });
}

/** Saves every profile and the install's state. The point appears whole, or not at all. */
export async function takePoint(ctx: Context, request: PointRequest): Promise<RestorePoint> {
  const shelf = shelfOf(ctx);
  return withPointsLock(ctx.dataDirectory, async () => {
    ensureDirectory(shelf);
    await clearLitter(shelf);
    assertRoomForPoint(ctx, request.scope);
    const id = nextId(shelf, ctx.now());
    const partial = path.join(shelf, `.${id}.partial`);
    try {
      const point = await fillPoint(ctx, request, id, partial);
      await syncFolder(partial);
      writeManifest(partial, point);
      await pin(ctx, request, point);
      withFileErrors(shelf, () => rename(partial, path.join(shelf, id)));
      syncDirectory(shelf);
      return point;
    } catch (error) {
      await clearLitter(shelf);
      throw error;
    }
  });
}

export function compactTime(time: Date): string {
  return time.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

async function fillPoint(ctx: Context, request: PointRequest, id: string, folder: string): Promise<RestorePoint> {
  const redaction = await loadRedaction(ctx);
  const profiles: RestorePoint['profiles'] = [];
  const meter = startMeter(ctx, 'copying', estimatePoint(ctx, request.scope));
  ensureDirectory(folder);
  for (const profile of listProfiles(ctx.home)) {
    const destination = path.join(folder, 'profiles', profile.name);
    const files = await copyProfile(profile, filesInScope(ctx, profile, request), destination, { meter, redaction });
    profiles.push({
      name: profile.name,
      key: profile.key,
      provider: asText(readConfig(profile, ctx.env).get('memory.provider')) ?? '',
      files,
    });
    request.log?.(
      `${profile.name}: ${files.length} ${files.length === 1 ? 'file' : 'files'}, ${formatBytes(files.reduce((sum, file) => sum + file.bytes, 0))}`,
    );
  }
  const [install, health] = await Promise.all([
    request.install && recordInstall(ctx, request.install, request.kind),
    checkHealth(ctx, request.install),
  ]);
  return {
    format: 1,
    id,
    kind: request.kind,
    label: request.label ? (redaction?.(request.label) ?? request.label) : undefined,
    createdAt: ctx.now().toISOString(),
    install,
    health,
    gateways: listGateways(ctx.home, ctx.now()).map((gateway) => gateway.owner),
    profiles,
  };
}

async function recordInstall(ctx: Context, install: Install, kind: PointKind): Promise<StoredInstall> {
  const { directory, generation } = install;
  const tools = openToolbox(ctx, directory);
  const head = install.method === 'git' ? readHead(tools) : Promise.resolve(undefined);
  // An update cannot be undone without its commit. Any other point is still worth having when git is broken.
  const [at, list, defaults] = await Promise.all([
    kind === 'update' ? head : head.catch(() => undefined),
    listPackages(tools),
    readDefaults(tools),
  ]);
  return {
    directory,
    generation,
    version: at ? await readVersionAt(tools, at.commit) : install.version,
    ...at,
    ...list,
    defaults,
    configVersion: readLatestConfigVersion(directory),
  };
}

async function pin(ctx: Context, { install, kind }: PointRequest, point: RestorePoint): Promise<void> {
  if (!install?.mayChange || !point.install?.commit) return;
  const pinned = pinCommit(openToolbox(ctx, install.directory), point.id, point.install.commit);
  await (kind === 'update' || kind === 'rollback' ? pinned : pinned.catch(() => undefined));
}

function filesInScope(
  ctx: Context,
  profile: Profile,
  { scope, guards }: Pick<PointRequest, 'scope' | 'guards'>,
): HomeFile[] {
  return listProfileFiles(ctx, profile).filter((file) => {
    if (scope === 'no_databases') return file.path === guards || !(isDatabaseFile(file.path) || file.kind === 'skills');
    return scope === 'everything' || file.kind !== 'conversations';
  });
}

/** Points are ordered, and pruned, by their ids. If the clock has jumped back, the latest id counts on. */
function nextId(shelf: string, now: Date): string {
  const stamp = compactTime(now);
  const [latest = ''] = listPointIds(shelf);
  const latestStamp = latest.slice(0, stamp.length);
  return stamp > latestStamp ? stamp : `${latestStamp}-${Number(latest.slice(stamp.length + 1) || 1) + 1}`;
}
