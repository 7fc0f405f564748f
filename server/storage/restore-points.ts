import fs from 'node:fs';
import path from 'node:path';
import { AppError, orNothing } from '@/server/rules/errors';
import type { FileKind, PointKind } from '@/server/rules/install/update';
import { isRecord, parseJson, truncate } from '@/server/rules/text';
import { hashFile } from '@/server/system/disk';
import { identifyFolder } from '@/server/system/folder-identity';
import { explainFileError, withFileErrors } from '@/server/system/fs-errors';
import { sha256 } from '@/server/system/hash';
import { withLock } from '@/server/system/lock';
import { listNames, readBytes, statOf } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import { registryPath } from './data-directory';
import { refuseNewerData } from './migrate';

// restore-points/<home>/<id>/manifest.json, and the files under profiles/<name>/ as they lie in the home.

const ROOT = 'restore-points';
const POINT_ID = /^\d{8}-\d{6}(-\d+)?$/;
const MANIFEST = 'manifest.json';
const MAX_MANIFEST_BYTES = 64 * 1024 * 1024;
/** Copying a large database takes its time. */
const LOCK_TIMEOUT_MS = 10 * 60_000;

export interface StoredFile {
  path: string;
  /** Where it lies in the home or outside it, if not at `path`. */
  source?: string;
  kind: FileKind;
  bytes: number;
  sha256: string;
  /** Set while an erasure replaces the file, so that a crash on either side of the rename leaves it valid. */
  nextSha256?: string;
  /** For a database: tells whether the original has been written to since. */
  stamp?: string;
}

export interface StoredInstall {
  directory: string;
  generation: 'venv' | 'pm';
  version?: string;
  commit?: string;
  branch?: string;
  configVersion?: number;
  defaults?: Record<string, unknown>;
  basePython?: string | null;
  packages?: { name: string; version: string; direct: boolean }[];
}

interface StoredProfile {
  name: string;
  /** Absent in a point from before profiles had keys. */
  key?: string;
  provider: string;
  files: StoredFile[];
}

type KeyedProfile = Required<Pick<StoredProfile, 'name' | 'key'>>;

/** A stored file, with the name that its profile has in the point. */
type FoundFile = StoredFile & { profile: string };

export interface RestorePoint {
  format: 1;
  id: string;
  kind: PointKind;
  label?: string;
  createdAt: string;
  install?: StoredInstall;
  /** Whether Hermes could start then. Absent if that was not tried. */
  health?: 'good' | 'broken';
  /** The profiles whose gateway was running. */
  gateways: string[];
  profiles: StoredProfile[];
}

/** The folder that holds one home's points. Change it only under `withPointsLock`. */
export class Shelf {
  constructor(readonly folder: string) {}

  at(name: string): string {
    return path.join(this.folder, name);
  }

  /** Newest first. */
  ids(): string[] {
    const ids = listNames(this.folder).filter((name) => POINT_ID.test(name));
    return ids.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  }

  /** The points whose manifest can be read, newest first. */
  points(): RestorePoint[] {
    return this.ids().flatMap((id) => this.tryRead(id) ?? []);
  }

  /** Only a listed name gets through, so an id cannot lead elsewhere. */
  assertHas(id: string): void {
    if (this.ids().includes(id)) return;
    const shown = truncate(id, 80);
    const message = `There is no restore point '${shown}'. "memdesk restore-points list" shows them.`;
    throw new AppError('restore_point_not_found', message, { id: shown });
  }

  read(id: string): RestorePoint {
    this.assertHas(id);
    const point = this.tryRead(id);
    if (point?.id !== id) throw damaged(id, MANIFEST);
    return point;
  }

  tryRead(id: string): RestorePoint | undefined {
    return orNothing(() => {
      const stored = parseJson(readBytes(path.join(this.folder, id, MANIFEST), MAX_MANIFEST_BYTES)?.toString());
      if (!isRecord(stored) || stored.sha256 !== sha256(JSON.stringify(stored.point))) return undefined;
      const point = stored.point as RestorePoint;
      const names = point.profiles.flatMap(({ name, files }) => [name, ...files.map((file) => file.path)]);
      return point.format === 1 && !names.some((name) => name.split(/[/\\]/).includes('..')) ? point : undefined;
    });
  }

  writeManifest(id: string, point: RestorePoint): void {
    const manifest = JSON.stringify({ sha256: sha256(JSON.stringify(point)), point }, null, 1);
    writeFileAtomic(path.join(this.folder, id, MANIFEST), manifest);
  }

  storedPath(id: string, profile: string, name = ''): string {
    return path.join(this.folder, id, 'profiles', profile, name);
  }

  /** The path of a stored file that is known to be as it was written. */
  async verifiedPath(id: string, file: FoundFile): Promise<string> {
    const stored = this.storedPath(id, file.profile, file.path);
    const hash = statOf(stored)?.isFile() ? await hashFile(stored) : 'missing';
    if (hash !== file.sha256 && hash !== file.nextSha256) throw damaged(id, `${file.profile}/${file.path}`);
    return stored;
  }

  /** Renamed first, so that a crash leaves litter and never half a point. */
  async remove(id: string): Promise<void> {
    withFileErrors(this.folder, () => rename(this.at(id), this.at(`.${id}.removed`)));
    await this.clearLitter();
  }

  async clearLitter(): Promise<void> {
    for (const name of listNames(this.folder).filter((other) => other.startsWith('.'))) {
      await fs.promises.rm(this.at(name), { recursive: true, force: true }).catch((error: unknown) => {
        throw explainFileError(error, this.folder);
      });
    }
  }
}

export function shelfOf({ dataDirectory, home }: { dataDirectory: string; home: { root: string } }): Shelf {
  return shelfAt(dataDirectory, identifyFolder(registryPath(dataDirectory), home.root).placeKey);
}

export function shelfAt(dataDirectory: string, homeKey: string): Shelf {
  return new Shelf(path.join(dataDirectory, ROOT, sha256(homeKey).slice(0, 16)));
}

/** Of every home. */
export function listShelves(dataDirectory: string): Shelf[] {
  return listNames(path.join(dataDirectory, ROOT)).map((name) => new Shelf(path.join(dataDirectory, ROOT, name)));
}

/** Orders everything that adds, changes or removes a point. Not re-entrant. */
export function withPointsLock<T>(dataDirectory: string, work: () => T | Promise<T>, timeoutMs = LOCK_TIMEOUT_MS) {
  refuseNewerData(dataDirectory);
  ensureDirectory(path.join(dataDirectory, ROOT));
  return withLock(path.join(dataDirectory, `${ROOT}.lock`), work, timeoutMs);
}

/** After a kill. If the lock is taken, whoever has it does this. */
export async function tidyShelves(dataDirectory: string): Promise<void> {
  const shelves = listShelves(dataDirectory);
  if (shelves.length === 0) return;
  const clear = () => Promise.all(shelves.map((shelf) => shelf.clearLitter()));
  await withPointsLock(dataDirectory, clear, 0).catch(() => undefined);
}

/** A profile's part of a point, whatever it was called then. A new profile of the same name has none. */
export function findStoredProfile(point: RestorePoint, profile: KeyedProfile): StoredProfile | undefined {
  // A point without keys names a profile as its key does, which is the path that it had then.
  const firstName = /[/\\]profiles[/\\]([^/\\]+)$/.exec(profile.key)?.[1] ?? profile.name;
  return point.profiles.find(({ name, key }) => {
    if (name === 'default' || profile.name === 'default') return name === profile.name;
    return key === undefined ? name === firstName : key === profile.key;
  });
}

export function findStoredFile(point: RestorePoint, profile: KeyedProfile, name: string): FoundFile | undefined {
  const stored = findStoredProfile(point, profile);
  const file = stored?.files.find((other) => other.path === name);
  return stored && file && { ...file, profile: stored.name };
}

function damaged(id: string, file: string): AppError {
  const message = `Restore point ${id} is damaged: ${file} is missing or has changed. Nothing was restored; choose another point.`;
  return new AppError('restore_point_damaged', message, { id, file });
}
