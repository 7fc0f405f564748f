import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { isDatabaseFile } from '@/server/hermes/home-files';
import { MARKER } from '@/server/hermes/updater/marker';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { writeHashed } from '@/server/system/disk';
import { withFileErrors } from '@/server/system/fs-errors';
import { linkStatOf } from '@/server/system/read-file';
import { ensureDirectory } from '@/server/system/write-file';
import type { Meter } from '../../background/progress';
import type { ExportScope } from './schemas';

/** What an install or a run makes again, wherever it lies. */
const REBUILT = /^(\.?venv|node_modules|__pycache__|\.\w+_cache|.+\.egg-info|.+\.pid)$/;
const CACHES = /^home\/(profiles\/[^/]+\/)?(cache|\w+_cache)$/;
/** Hermes downloads into these. The user may have a folder of the same name, so each is known by a file in it. */
const DOWNLOADS = new Map([
  ['home/tools', ['facts.json']],
  ['home/node', ['bin/node', 'node.exe']],
]);
const CONVERSATIONS = /^home\/(profiles\/[^/]+\/)?(state\.db.*|sessions|state-snapshots|backups)$/;
const FILES_PER_TURN = 200;

interface LooseFile {
  source: string;
  /** Its place in the export, with forward slashes. */
  name: string;
  bytes: number;
}

/** Whatever else is about to be deleted: all that git does not track in the checkout and, with `full`, the whole home. */
export async function listLooseFiles(tools: Toolbox, { full, conversations }: ExportScope): Promise<LooseFile[]> {
  const { directory, flat } = tools.install();
  const files: LooseFile[] = [];
  async function walk(source: string, name: string): Promise<void> {
    // The checkout's own history goes into the bundle. Any other repository, one of the home included, is the user's.
    if (source === (flat ? path.join(directory, '.git') : directory)) return;
    // The marker is our own, and would make the exported home look as if it were being updated.
    if (name === `home/${MARKER}` || isRebuilt(source, name) || (!conversations && CONVERSATIONS.test(name))) return;
    const stats = withFileErrors(source, () => linkStatOf(source));
    if (stats?.isFile() || stats?.isSymbolicLink()) files.push({ source, name, bytes: stats.size });
    // The server makes the plan, and a home can hold a great many files.
    if (files.length % FILES_PER_TURN === 0) await letOthersRun();
    const children = stats?.isDirectory() ? withFileErrors(source, () => fs.readdirSync(source)) : [];
    for (const child of children) await walk(path.join(source, child), `${name}/${child}`);
  }
  const untracked = flat ? [] : await tools.git.list('ls-files', '--others', '--directory');
  for (const name of untracked) await walk(path.resolve(directory, name), `untracked/${name.replace(/\/$/, '')}`);
  if (full) await walk(tools.home.root, 'home');
  return files;
}

function isRebuilt(source: string, name: string): boolean {
  if (REBUILT.test(path.basename(source)) || CACHES.test(name)) return true;
  const signs = /^home\/installs\/[^/]+$/.test(name) ? ['facts.json'] : (DOWNLOADS.get(name) ?? []);
  return signs.some((sign) => fs.existsSync(path.join(source, sign)));
}

/** Adds them to an export, with their modes. A database that is there already was copied whole, with its log. */
export async function copyLooseFiles(files: LooseFile[], folder: string, checksums: Map<string, string>, meter: Meter) {
  const missing = files.filter(({ name }) => !checksums.has(name) && !isLogOfCopied(name, checksums));
  for (const { source, name, bytes } of missing) {
    const destination = path.join(folder, name);
    const stats = withFileErrors(source, () => fs.lstatSync(source));
    ensureDirectory(path.dirname(destination));
    if (stats.isSymbolicLink()) withFileErrors(source, () => fs.symlinkSync(fs.readlinkSync(source), destination));
    else checksums.set(name, await writeHashed(destination, chunksOf(source), stats.mode));
    meter.passed(bytes);
  }
}

function isLogOfCopied(name: string, copied: Map<string, string>): boolean {
  const database = name.replace(/\.db-(wal|shm|journal)$/, '.db');
  return copied.has(database) && isDatabaseFile(database.replace(/^home\/(profiles\/[^/]+\/)?/, ''));
}

/** Opens the file only once it is read, when a failure has somewhere to go. */
async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  yield* fs.createReadStream(file, { highWaterMark: 1 << 20 });
}
