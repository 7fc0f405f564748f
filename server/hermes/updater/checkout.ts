import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { without } from '@/server/rules/memory/changes';
import type { Git, Head } from './git';

// `git clean` and `git stash --include-untracked` are never used: on a flat install they take the user's data.

const AUTHOR = {
  GIT_AUTHOR_NAME: 'memdesk',
  GIT_AUTHOR_EMAIL: 'memdesk@localhost',
  GIT_COMMITTER_NAME: 'memdesk',
  GIT_COMMITTER_EMAIL: 'memdesk@localhost',
};
const LOCK_PATIENCE_MS = 1000;

/**
 * Before HEAD and a branch are moved to `destination`: gives a branch of its own to each commit that would
 * otherwise be left in the reflog alone. These branches are the user's, and are never removed.
 */
export async function keepLocalCommits(git: Git, head: Head, destination: Head, everything = false): Promise<Notice[]> {
  const branchTip = destination.branch && (await git.resolve(`refs/heads/${destination.branch}`));
  const kept: Notice[] = [];
  for (const tip of new Set([head.branch === undefined && head.commit, branchTip])) {
    if (!tip || (!everything && (await git.count(await git.localOnly(tip, destination.commit))) === 0)) continue;
    kept.push(notice('commits_kept', { branch: await keepOnBranch(git, 'local', tip) }));
  }
  return kept;
}

/**
 * The uncommitted files that a forced checkout would overwrite. An untracked file counts only when one of
 * `commits` has it, as after a checkout that was cut off.
 */
export async function listEndangered(git: Git, commits: readonly string[]): Promise<string[]> {
  const changes = await git.changes(true);
  const known = new Set<string>();
  for (const commit of changes.some((change) => change.untracked) ? commits : []) {
    for (const name of await git.list('ls-tree', '-r', '--name-only', commit).catch(() => [])) known.add(name);
  }
  return changes.filter((change) => !change.untracked || known.has(change.path)).map((change) => change.path);
}

/** Commits these files as they are onto a new branch, and touches neither the tree nor the index. */
export async function saveEdits(git: Git, files: readonly string[]): Promise<string> {
  const index = await git.pathOf('memdesk-index');
  const aside = git.withEnv({ ...AUTHOR, GIT_INDEX_FILE: index });
  const removeIndex = () => [index, `${index}.lock`].forEach((file) => fs.rmSync(file, { force: true }));
  removeIndex();
  try {
    await aside.run(['read-tree', 'HEAD']);
    await aside.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: files.join('\0') });
    const tree = await aside.run(['write-tree']);
    const args = ['commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', 'Uncommitted changes, saved by memdesk', tree];
    return await keepOnBranch(git, 'edits', await aside.run(args));
  } finally {
    removeIndex();
  }
}

/** Moves a clean checkout. Git refuses if that would overwrite anything, even an ignored file. */
export function moveTo(git: Git, destination: Head): Promise<void> {
  return checkOut(git, '--no-overwrite-ignore', destination);
}

/** Moves the checkout whatever its state, and tells of the branch that holds any edits that were in the way. */
export async function forceTo(git: Git, destination: Head, halfApplied?: string): Promise<Notice[]> {
  const files = await listEndangered(git, [destination.commit, ...(halfApplied ? [halfApplied] : [])]);
  const branch = files.length > 0 && (await saveEdits(git, files));
  // Once they are in the index, the checkout also removes the untracked ones that the destination lacks.
  if (branch) await git.run(['read-tree', '--reset', `refs/heads/${branch}`]);
  await checkOut(git, '--force', destination);
  // Hermes would otherwise "repair" the tree at its next start.
  fs.rmSync(await git.pathOf('hermes-update-pull'), { force: true });
  return branch ? [notice('edits_kept', { branch })] : [];
}

/** Removes the locks that a killed git left. Call it only after a run was cut off, with its children ended. */
export async function clearGitLocks(git: Git, branches: readonly (string | undefined)[]): Promise<void> {
  const refs = branches.flatMap((branch) => (branch ? [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`] : []));
  const names = ['index', 'HEAD', 'ORIG_HEAD', 'shallow', ...refs];
  const locks = await Promise.all(names.map((name) => git.pathOf(`${name}.lock`)));
  if (locks.some((lock) => fs.existsSync(lock))) await sleep(LOCK_PATIENCE_MS);
  for (const lock of locks) fs.rmSync(lock, { force: true });
}

async function keepOnBranch(git: Git, kind: 'local' | 'edits', commit: string): Promise<string> {
  const branch = `memdesk/${kind}-${commit.slice(0, 10)}`;
  await git.run(['update-ref', `refs/heads/${branch}`, commit], { logged: true });
  return branch;
}

async function checkOut(git: Git, mode: string, { commit, branch }: Head): Promise<void> {
  const ignored = await listIgnored(git);
  await git.run(['checkout', mode, ...(branch ? ['-B', branch] : ['--detach']), commit, '--'], { logged: true });
  // Python trusts compiled code whose source has the same size and second, which a quick rollback can give it.
  const sources = (await git.list('ls-files')).filter((name) => name.endsWith('.py'));
  for (const folder of new Set(sources.map((name) => path.dirname(name))))
    fs.rmSync(git.tools.at(folder, '__pycache__'), { recursive: true, force: true });
  await keepIgnoring(git, ignored);
}

async function listIgnored(git: Git): Promise<string[]> {
  const rows = await git.list('status', '--porcelain', '--no-renames', '--ignored=matching');
  return rows.filter((row) => row.startsWith('!!')).map((row) => row.slice(3));
}

/** A release leaves files that only its own .gitignore knows. Under another's they would pass for the user's edits. */
async function keepIgnoring(git: Git, before: readonly string[]): Promise<void> {
  const exposed = without(before, await listIgnored(git)).filter((name) => !name.includes('\n') && git.tools.has(name));
  if (exposed.length === 0) return;
  const file = await git.pathOf('info/exclude');
  const patterns = exposed.map((name) => `/${name.replace(/[\\*?[ ]/g, '\\$&')}`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.appendFileSync(file, `\n# Left by another release of Hermes\n${patterns.join('\n')}\n`);
}
