import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readConfig } from '@/server/hermes/config';
import { listGateways } from '@/server/hermes/gateway';
import { isDatabaseFile, totalBytes, type HomeFile } from '@/server/hermes/home-files';
import type { Install } from '@/server/hermes/install';
import { listProfiles } from '@/server/hermes/profiles';
import { asText } from '@/server/hermes/status-file';
import { probeImports } from '@/server/hermes/updater/code-checks';
import { readDefaults, readLatestConfigVersion } from '@/server/hermes/updater/defaults';
import { listPackages } from '@/server/hermes/updater/packages';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError } from '@/server/rules/errors';
import type { PointKind } from '@/server/rules/install/update';
import { formatBytes } from '@/server/rules/limits';
import {
  shelfOf,
  withPointsLock,
  type RestorePoint,
  type Shelf,
  type StoredInstall,
} from '@/server/storage/restore-points';
import { freeBytes, syncFolder } from '@/server/system/disk';
import { withFileErrors } from '@/server/system/fs-errors';
import { rename } from '@/server/system/rename';
import { ensureDirectory, syncDirectory } from '@/server/system/write-file';
import { startMeter } from '../../background/progress';
import type { Context } from '../../context';
import { copyProfile, listProfileFiles, loadRedaction } from './copy-profile';

/** What must stay free, so that Hermes can still save a conversation. */
const RESERVE_BYTES = 16 * 1024 * 1024;

/** A point that guards a restore needs no databases, as one that is replaced is kept beside its successor, and no skills. */
const SCOPES = {
  everything: () => true,
  no_conversations: (file: HomeFile) => file.kind !== 'conversations',
  no_databases: (file: HomeFile) => !isDatabaseFile(file.path) && file.kind !== 'skills',
};

type PointScope = keyof typeof SCOPES;

interface PointRequest {
  kind: PointKind;
  scope: PointScope;
  install?: Install;
  label?: string;
  /** The path of a file to hold whatever the scope. */
  guards?: string;
  log?: (line: string) => void;
}

/** All that a point could hold. */
export function listHome(ctx: Context): HomeFile[] {
  return listProfiles(ctx.home).flatMap((profile) => listProfileFiles(ctx, profile));
}

export function sizeOfPoint(listing: HomeFile[], scope: PointScope): number {
  return totalBytes(listing.filter(SCOPES[scope]));
}

export function assertRoomForPoint(ctx: Context, listing: HomeFile[], scope: PointScope): void {
  const free = freeBytes(ctx.dataDirectory);
  const needed = sizeOfPoint(listing, scope) + (scope === 'no_databases' ? 0 : RESERVE_BYTES);
  if (needed <= free) return;
  const fitsWithout = scope === 'everything' && sizeOfPoint(listing, 'no_conversations') + RESERVE_BYTES <= free;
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
    ensureDirectory(shelf.folder);
    await shelf.clearLitter();
    const listing = listHome(ctx);
    assertRoomForPoint(ctx, listing, request.scope);
    const id = nextId(shelf, ctx.now());
    const partial = `.${id}.partial`;
    try {
      const point: RestorePoint = { format: 1, id, ...(await fillPoint(ctx, request, listing, shelf.at(partial))) };
      await syncFolder(shelf.at(partial));
      shelf.writeManifest(partial, point);
      await pin(ctx, request, point);
      withFileErrors(shelf.folder, () => rename(shelf.at(partial), shelf.at(id)));
      syncDirectory(shelf.folder);
      request.log?.(`Saved as restore point ${id}`);
      return point;
    } catch (error) {
      await shelf.clearLitter();
      throw error;
    }
  });
}

export function compactTime(time: Date): string {
  return time.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

async function fillPoint(ctx: Context, request: PointRequest, listing: HomeFile[], folder: string) {
  const { kind, scope, guards, label } = request;
  const redaction = await loadRedaction(ctx);
  const profiles: RestorePoint['profiles'] = [];
  const meter = startMeter(ctx, 'copying', sizeOfPoint(listing, scope));
  ensureDirectory(folder);
  for (const profile of listProfiles(ctx.home)) {
    const { name } = profile;
    // Listed anew: the agent goes on writing while the databases of the profiles before it are copied.
    const wanted = listProfileFiles(ctx, profile).filter((file) => file.path === guards || SCOPES[scope](file));
    const files = await copyProfile(profile, wanted, path.join(folder, 'profiles', name), { meter, redaction });
    const provider = asText(readConfig(profile, ctx.env).get('memory.provider')) ?? '';
    profiles.push({ name, key: profile.key, provider, files });
    request.log?.(
      `${name}: ${files.length} ${files.length === 1 ? 'file' : 'files'}, ${formatBytes(totalBytes(files))}`,
    );
  }
  const [install, health] = await Promise.all([
    request.install && recordInstall(ctx, request.install, kind),
    checkHealth(ctx, request.install),
  ]);
  return {
    kind,
    label: label ? (redaction?.(label) ?? label) : undefined,
    createdAt: ctx.now().toISOString(),
    install,
    health,
    gateways: listGateways(ctx.home, ctx.now()).map((gateway) => gateway.owner),
    profiles,
  };
}

async function recordInstall(ctx: Context, install: Install, kind: PointKind): Promise<StoredInstall> {
  const { directory, generation } = install;
  const tools = new Toolbox(ctx, directory);
  const head = install.method === 'git' ? tools.git.head() : Promise.resolve(undefined);
  // An update cannot be undone without its commit. Any other point is still worth having when git is broken.
  const [at, list, defaults] = await Promise.all([
    kind === 'update' ? head : head.catch(() => undefined),
    listPackages(tools),
    readDefaults(tools),
  ]);
  const version = at ? await tools.git.versionAt(at.commit) : install.version;
  return {
    directory,
    generation,
    version,
    ...at,
    ...list,
    defaults,
    configVersion: readLatestConfigVersion(directory),
  };
}

/** Whether Hermes can start as things are now: each config can be read, and its code imports. */
async function checkHealth(ctx: Context, install: Install | undefined): Promise<RestorePoint['health']> {
  if (listProfiles(ctx.home).some((profile) => readConfig(profile, ctx.env).problem)) return 'broken';
  if (!install) return 'good';
  if (!install.python) return undefined;
  // Importing Hermes writes to its home, so it is given another.
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'memdesk-probe-'));
  try {
    await probeImports(new Toolbox(ctx, install.directory), install.python, { HERMES_HOME: root });
    return 'good';
  } catch {
    return 'broken';
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

async function pin(ctx: Context, { install, kind }: PointRequest, point: RestorePoint): Promise<void> {
  if (!install?.mayChange || !point.install?.commit) return;
  const pinned = new Toolbox(ctx, install.directory).git.pin(point.id, point.install.commit);
  await (kind === 'update' || kind === 'rollback' ? pinned : pinned.catch(() => undefined));
}

/** Points are ordered, and pruned, by their ids. If the clock has jumped back, the latest id counts on. */
function nextId(shelf: Shelf, now: Date): string {
  const stamp = compactTime(now);
  const [latest = ''] = shelf.ids();
  const latestStamp = latest.slice(0, stamp.length);
  return stamp > latestStamp ? stamp : `${latestStamp}-${Number(latest.slice(stamp.length + 1) || 1) + 1}`;
}
