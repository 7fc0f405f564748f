import fs from 'node:fs';
import path from 'node:path';
import { listHomeFiles, type HomeFile } from '@/server/hermes/home-files';
import { DEFAULT_PROFILE, listProfiles, type Profile } from '@/server/hermes/profiles';
import { saveEdits } from '@/server/hermes/updater/checkout';
import { askGit, git, listChanges } from '@/server/hermes/updater/git';
import { countCommits } from '@/server/hermes/updater/incoming';
import { listFetched } from '@/server/hermes/updater/shallow';
import { currentInstall, type Toolbox } from '@/server/hermes/updater/toolbox';
import { withFileErrors } from '@/server/system/fs-errors';
import { ensureDirectory } from '@/server/system/write-file';
import type { Context } from '../../context';
import { copyProfile } from '../restore-points/copy-profile';
import { copyLooseFiles, listLooseFiles } from './loose-files';
import type { UninstallPlanInput } from './schemas';

/** What the user made or taught, beyond what a restore point holds. */
const EXTRA_FOLDERS = ['skills', 'plugins', 'hooks', 'scripts', 'byterover'];

type ExportScope = Pick<UninstallPlanInput, 'full' | 'conversations'>;

export async function measureExport(ctx: Context, tools: Toolbox, scope: ExportScope): Promise<number> {
  // With `full`, the loose files are the whole home.
  const state = scope.full ? [] : listProfiles(ctx.home).flatMap((profile) => listExportFiles(profile, scope));
  return [...state, ...(await listLooseFiles(ctx, tools, scope))].reduce((sum, file) => sum + file.bytes, 0);
}

function listExportFiles(profile: Profile, { full, conversations }: ExportScope): HomeFile[] {
  const extras = conversations ? [...EXTRA_FOLDERS, 'sessions'] : EXTRA_FOLDERS;
  const files = listHomeFiles(profile, full ? [] : extras);
  const once = new Map(files.map((file) => [file.path, file]));
  return [...once.values()].filter((file) => conversations || file.kind !== 'conversations');
}

/** Writes `home/`, which is itself a Hermes home, and whatever only this checkout has. */
export async function exportHome(ctx: Context, tools: Toolbox, folder: string, scope: ExportScope): Promise<void> {
  ensureDirectory(folder);
  withFileErrors(folder, () => fs.chmodSync(folder, 0o700));
  try {
    for (const profile of listProfiles(ctx.home)) {
      const place = profile.name === DEFAULT_PROFILE ? [] : ['profiles', profile.name];
      await copyProfile(profile, listExportFiles(profile, scope), path.join(folder, 'home', ...place));
    }
    copyLooseFiles(await listLooseFiles(ctx, tools, scope), folder);
    await bundleLocalWork(tools, path.join(folder, 'local-work.bundle'));
  } catch (error) {
    // The folder was new or empty. Half an export would only be mistaken for a whole one.
    fs.rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}

async function bundleLocalWork(tools: Toolbox, file: string): Promise<void> {
  const { flat } = currentInstall(tools);
  const changes = (await listChanges(tools, true)).filter(
    (change) => !(flat && change.untracked) && !change.path.endsWith('/'),
  );
  if (changes.length > 0)
    await saveEdits(
      tools,
      changes.map((change) => change.path),
    );
  // A bundle carries refs, and only the newest stash has one.
  const stashes = (await askGit(tools, ['stash', 'list', '--format=%H']))?.split('\n').filter(Boolean) ?? [];
  for (const [index, commit] of stashes.entries())
    await git(tools, ['update-ref', `refs/heads/memdesk/stash-${index}`, commit]);
  const range = ['HEAD', '--branches', '--not', '--remotes', ...(await listFetched(tools))];
  if ((await countCommits(tools, range)) > 0) await git(tools, ['bundle', 'create', file, ...range]);
}
