import fs from 'node:fs';
import path from 'node:path';
import { isSound } from '@/server/hermes/database-files';
import { isDatabaseFile, livePath, totalBytes, type HomeFile } from '@/server/hermes/home-files';
import { requireInstall } from '@/server/hermes/install';
import { DEFAULT_PROFILE, listProfiles, type Profile } from '@/server/hermes/profiles';
import { saveEdits } from '@/server/hermes/updater/checkout';
import { splitLines, type Git } from '@/server/hermes/updater/git';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError } from '@/server/rules/errors';
import { hashFile, syncFolder, writeHashed } from '@/server/system/disk';
import { withFileErrors } from '@/server/system/fs-errors';
import { statOf } from '@/server/system/read-file';
import { ensureDirectory, syncDirectory, writeFileAtomic } from '@/server/system/write-file';
import { startMeter } from '../../background/progress';
import type { Context } from '../../context';
import { countRecorded, exportRecorded } from '../../sessions/recorded/export-recorded';
import { copyProfile, listProfileFiles } from '../restore-points/copy-profile';
import { copyLooseFiles, listLooseFiles } from './loose-files';
import type { ExportScope } from './schemas';

/** What the user made or taught, beyond what a restore point holds. */
const EXTRA_FOLDERS = ['plugins', 'hooks', 'scripts', 'byterover'];
const UNFINISHED = 'INCOMPLETE';

/** The checksum that each file should have, by its name in the export. */
type Checksums = Map<string, string>;

export async function measureExport(ctx: Context, tools: Toolbox, scope: ExportScope): Promise<number> {
  const state = listProfiles(ctx.home).flatMap((profile) => listExportFiles(ctx, profile, scope));
  // With `full`, the loose files are the whole home.
  const files = [...state.filter((file) => !scope.full || file.source), ...(await listLooseFiles(tools, scope))];
  return totalBytes(files);
}

function listExportFiles(ctx: Context, profile: Profile, { full, conversations }: ExportScope): HomeFile[] {
  const extras = conversations ? [...EXTRA_FOLDERS, 'sessions'] : EXTRA_FOLDERS;
  const once = new Map(listProfileFiles(ctx, profile, full ? [] : extras).map((file) => [file.path, file]));
  return [...once.values()].filter((file) => conversations || file.kind !== 'conversations');
}

/**
 * Writes `home/`, which is itself a Hermes home, our own conversations, and whatever only this checkout has.
 * When it returns, all of that is on the disk and has been read back.
 */
export async function exportHome(ctx: Context, { folder, ...scope }: ExportScope & { folder: string }): Promise<null> {
  const tools = new Toolbox(ctx, requireInstall(ctx).directory);
  ensureDirectory(folder);
  withFileErrors(folder, () => fs.chmodSync(folder, 0o700));
  writeFileAtomic(path.join(folder, UNFINISHED), 'This export was not finished. Nothing was removed.\n');
  const meter = startMeter(ctx, 'copying', await measureExport(ctx, tools, scope));
  const checksums: Checksums = new Map();
  for (const profile of listProfiles(ctx.home)) {
    const place = profile.name === DEFAULT_PROFILE ? 'home' : `home/profiles/${profile.name}`;
    const files = listExportFiles(ctx, profile, scope);
    for (const file of await copyProfile(profile, files, path.join(folder, place), { meter })) {
      checksums.set(`${place}/${file.path}`, file.sha256);
      if (isDatabaseFile(file.path)) checkDatabase(path.join(folder, place, file.path), livePath(profile, file));
    }
    if (scope.conversations && (await countRecorded(ctx, profile)) > 0) {
      const name = `conversations/${profile.name}.jsonl`;
      checksums.set(name, await writeHashed(path.join(folder, name), exportRecorded(ctx, profile)));
    }
  }
  await copyLooseFiles(await listLooseFiles(tools, scope), folder, checksums, meter);
  await bundleLocalWork(tools.git, path.join(folder, 'local-work.bundle'));
  await seal(ctx, folder, checksums);
  return null;
}

/** A database that was damaged already is still worth keeping. */
function checkDatabase(copy: string, original: string): void {
  if (!isSound(copy) && isSound(original)) throw exportDamaged(copy);
  for (const suffix of ['-wal', '-shm']) fs.rmSync(copy + suffix, { force: true });
}

async function seal(ctx: Context, folder: string, checksums: Checksums): Promise<void> {
  const sizeOf = (name: string) => statOf(path.join(folder, name))?.size ?? 0;
  const total = [...checksums.keys()].reduce((sum, name) => sum + sizeOf(name), 0);
  const meter = startMeter(ctx, 'verifying', total);
  await syncFolder(folder);
  for (const [name, checksum] of checksums) {
    const file = path.join(folder, name);
    if ((await hashFile(file).catch(() => undefined)) !== checksum) throw exportDamaged(file);
    meter.passed(sizeOf(name));
  }
  // As sha256sum writes it, which marks a name with escapes by a backslash before the line.
  const lines = [...checksums].map(([name, checksum]) => {
    const escaped = name.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
    return `${escaped === name ? '' : '\\'}${checksum}  ${escaped}\n`;
  });
  writeFileAtomic(path.join(folder, 'SHA256SUMS'), lines.join(''));
  fs.rmSync(path.join(folder, UNFINISHED));
  syncDirectory(folder);
  syncDirectory(path.dirname(folder));
}

function exportDamaged(file: string): AppError {
  const message = `${file} does not read back as it was written, so nothing was removed. Export to another disk.`;
  return new AppError('export_damaged', message, { path: file });
}

async function bundleLocalWork(git: Git, file: string): Promise<void> {
  const { flat } = git.tools.install();
  const changes = (await git.changes(true)).filter((change) => !(flat && change.untracked));
  const edited = changes.map((change) => change.path).filter((name) => !name.endsWith('/'));
  if (edited.length > 0) await saveEdits(git, edited);
  // A bundle carries refs, and only the newest stash has one.
  for (const [index, commit] of splitLines(await git.ask('stash', 'list', '--format=%H')).entries())
    await git.run(['update-ref', `refs/heads/memdesk/stash-${index}`, commit]);
  const range = ['HEAD', '--branches', '--not', '--remotes', ...(await git.fetched())];
  if ((await git.count(range)) === 0) return;
  await git.run(['bundle', 'create', file, ...range]);
  await git.run(['bundle', 'verify', file]);
}
