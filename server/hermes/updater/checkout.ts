import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { without } from '@/server/rules/memory/changes';
import { askGit, git, gitPath, listChanges, resolveCommit, splitNames, tryGit, type Head } from './git';
import { countCommits, localOnly } from './incoming';
import type { Toolbox } from './toolbox';

// `git clean` and `git stash --include-untracked` are never used: on a flat install they take the user's data.

const AUTHOR = {
  GIT_AUTHOR_NAME: 'memdesk',
  GIT_AUTHOR_EMAIL: 'memdesk@localhost',
  GIT_COMMITTER_NAME: 'memdesk',
  GIT_COMMITTER_EMAIL: 'memdesk@localhost',
};
const LOCK_PATIENCE_MS = 1000;

/** Keeps a restore point's commit from git's garbage collection. Hermes expires only refs of its own. */
export async function pinCommit(tools: Toolbox, pointId: string, commit: string): Promise<void> {
  await git(tools, ['update-ref', `refs/memdesk/${pointId}`, commit]);
}

export async function unpinCommit(tools: Toolbox, pointId: string): Promise<void> {
  await tryGit(tools, ['update-ref', '-d', `refs/memdesk/${pointId}`]);
}

/**
 * Before HEAD and a branch are moved to `destination`: gives a branch of its own to each commit that would
 * otherwise be left in the reflog alone. These branches are the user's, and are never removed.
 */
export async function keepLocalCommits(
  tools: Toolbox,
  head: Head,
  destination: Head,
  everything = false,
): Promise<string[]> {
  const branchTip = destination.branch && (await resolveCommit(tools, `refs/heads/${destination.branch}`));
  const tips = new Set([head.branch === undefined ? head.commit : undefined, branchTip].flatMap((tip) => tip || []));
  const branches: string[] = [];
  for (const tip of tips) {
    if (!everything && (await countCommits(tools, await localOnly(tools, tip, destination.commit))) === 0) continue;
    const branch = `memdesk/local-${tip.slice(0, 10)}`;
    await git(tools, ['update-ref', `refs/heads/${branch}`, tip], { logged: true });
    branches.push(branch);
  }
  return branches;
}

/**
 * The uncommitted files that a forced checkout would overwrite. An untracked file counts only when one of
 * `commits` has it, as after a checkout that was cut off.
 */
export async function listEndangered(tools: Toolbox, commits: readonly string[]): Promise<string[]> {
  const changes = await listChanges(tools, true);
  if (!changes.some((change) => change.untracked)) return changes.map((change) => change.path);
  const known = new Set<string>();
  for (const commit of commits) {
    for (const name of splitNames((await askGit(tools, ['ls-tree', '-r', '-z', '--name-only', commit])) ?? ''))
      known.add(name);
  }
  return changes.filter((change) => !change.untracked || known.has(change.path)).map((change) => change.path);
}

/** Commits these files as they are onto a new branch, and touches neither the tree nor the index. */
export async function saveEdits(tools: Toolbox, files: readonly string[]): Promise<string> {
  const index = await gitPath(tools, 'memdesk-index');
  const env = { ...AUTHOR, GIT_INDEX_FILE: index };
  const removeIndex = () => [index, `${index}.lock`].forEach((file) => fs.rmSync(file, { force: true }));
  removeIndex();
  try {
    await git(tools, ['read-tree', 'HEAD'], { env });
    await git(tools, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      env,
      input: files.join('\0'),
    });
    const tree = await git(tools, ['write-tree'], { env });
    const args = ['commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', 'Uncommitted changes, saved by memdesk', tree];
    const commit = await git(tools, args, { env });
    const branch = `memdesk/edits-${commit.slice(0, 10)}`;
    await git(tools, ['update-ref', `refs/heads/${branch}`, commit], { logged: true });
    return branch;
  } finally {
    removeIndex();
  }
}

/** Moves a clean checkout. Git refuses if that would overwrite anything, even an ignored file. */
export async function moveTo(tools: Toolbox, destination: Head): Promise<void> {
  await checkOut(tools, '--no-overwrite-ignore', destination);
}

/** Moves the checkout whatever its state, and returns the branch that holds any edits that were in the way. */
export async function forceTo(tools: Toolbox, destination: Head, halfApplied?: string): Promise<string | undefined> {
  const files = await listEndangered(tools, [destination.commit, ...(halfApplied ? [halfApplied] : [])]);
  const branch = files.length > 0 ? await saveEdits(tools, files) : undefined;
  // Once they are in the index, the checkout also removes the untracked ones that the destination lacks.
  if (branch) await git(tools, ['read-tree', '--reset', `refs/heads/${branch}`]);
  await checkOut(tools, '--force', destination);
  // Hermes would otherwise "repair" the tree at its next start.
  fs.rmSync(await gitPath(tools, 'hermes-update-pull'), { force: true });
  return branch;
}

/** Removes the locks that a killed git left. Call it only after a run was cut off, with its children ended. */
export async function clearGitLocks(tools: Toolbox, branches: readonly (string | undefined)[]): Promise<void> {
  const refs = branches.flatMap((branch) => (branch ? [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`] : []));
  const locks = await Promise.all(
    ['index', 'HEAD', 'ORIG_HEAD', 'shallow', ...refs].map((name) => gitPath(tools, `${name}.lock`)),
  );
  if (locks.some((lock) => fs.existsSync(lock))) await sleep(LOCK_PATIENCE_MS);
  for (const lock of locks) fs.rmSync(lock, { force: true });
}

/** Python trusts compiled code whose source has the same size and second, which a quick rollback can give it. */
async function clearBytecode(tools: Toolbox): Promise<void> {
  const sources = splitNames(await git(tools, ['ls-files', '-z'])).filter((name) => name.endsWith('.py'));
  for (const folder of new Set(sources.map((name) => path.dirname(name)))) {
    fs.rmSync(path.join(tools.directory, folder, '__pycache__'), { recursive: true, force: true });
  }
}

async function checkOut(tools: Toolbox, mode: string, { commit, branch }: Head): Promise<void> {
  const ignored = await listIgnored(tools);
  await git(tools, ['checkout', mode, ...(branch ? ['-B', branch] : ['--detach']), commit, '--'], { logged: true });
  await clearBytecode(tools);
  await keepIgnoring(tools, ignored);
}

async function listIgnored(tools: Toolbox): Promise<string[]> {
  const rows = splitNames(await git(tools, ['status', '--porcelain', '-z', '--no-renames', '--ignored=matching']));
  return rows.filter((row) => row.startsWith('!!')).map((row) => row.slice(3));
}

/** A release leaves files that only its own .gitignore knows. Under another's they would pass for the user's edits. */
async function keepIgnoring(tools: Toolbox, ignoredBefore: readonly string[]): Promise<void> {
  const exposed = without(ignoredBefore, await listIgnored(tools)).filter(
    (name) => !name.includes('\n') && fs.existsSync(path.join(tools.directory, name)),
  );
  if (exposed.length === 0) return;
  const file = await gitPath(tools, 'info/exclude');
  const patterns = exposed.map((name) => `/${name.replace(/[\\*?[ ]/g, '\\$&')}`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.appendFileSync(file, `\n# Left by another release of Hermes\n${patterns.join('\n')}\n`);
}
