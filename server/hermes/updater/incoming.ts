import fs from 'node:fs';
import path from 'node:path';
import { withFileErrors } from '@/server/system/fs-errors';
import { withLock } from '@/server/system/lock';
import { listNames } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import { ensureDirectory } from '@/server/system/write-file';
import { installKey } from '../install-launcher';
import { readStatusText } from '../status-file';
import { splitLines, type Git } from './git';
import { remoteError, type Target } from './target';

const LISTED_COMMITS = 50;
const LISTED_FILES = 200;
const FETCH = ['fetch', '--no-tags', '--no-recurse-submodules'];
/** In a shallow clone, a plain fetch downloads the whole history as soon as a merge reaches behind the first commit. */
const SHALLOW_FETCH = '--depth=50';
const CACHE_TIMEOUT_MS = 10 * 60_000;

/** Compares a commit with the target. What must be downloaded goes into our folder, so the repository stays as it is. */
export async function compareWithTarget(git: Git, head: string, target: Target, dataDirectory: string) {
  const objects = JSON.stringify(await git.pathOf('objects'));
  const isShallow = (await git.cuts()).length > 0;
  return withCache(git, dataDirectory, async (cache) => {
    const borrowing = git.withEnv({ GIT_OBJECT_DIRECTORY: cache, GIT_ALTERNATE_OBJECT_DIRECTORIES: objects });
    const scratch = path.join(cache, 'scratch.git');
    ensureDirectory(path.join(cache, 'pack'));
    if (target.commit !== head && !(await hasCommit(borrowing, target.commit))) {
      fs.rmSync(cache, { recursive: true, force: true });
      ensureDirectory(path.join(cache, 'pack'));
      // A dry run downloads, and writes no ref. The limit keeps the download in one pack, for `fetchTarget` to adopt.
      const args = ['-c', 'fetch.unpackLimit=1', ...FETCH, '--dry-run', 'origin', target.ref];
      const fetched = await (isShallow ? fetchApart(borrowing, scratch, args) : borrowing.attempt(args));
      if (!fetched.ok) throw await remoteError(git, fetched);
    }
    const cuts = isShallow ? { GIT_SHALLOW_FILE: await noteCuts(git, scratch) } : {};
    return compare(borrowing.withEnv(cuts), head, target, isShallow);
  });
}

/** Brings the target into the repository, without downloading again what the comparison has. */
export async function fetchTarget(git: Git, target: Target, dataDirectory: string): Promise<void> {
  const packs = path.join(await git.pathOf('objects'), 'pack');
  const isShallow = (await git.cuts()).length > 0;
  await withCache(git, dataDirectory, (cache) => {
    // A shallow download is small, and is of no use without its cuts.
    if (!isShallow) adoptPacks(path.join(cache, 'pack'), packs);
    fs.rmSync(cache, { recursive: true, force: true });
  });
  const depth = isShallow && !(await hasCommit(git, target.commit)) ? [SHALLOW_FETCH] : [];
  const local = target.kind === 'branch' ? `refs/remotes/origin/${target.name}` : target.ref;
  const fetched = await git.attempt([...FETCH, ...depth, 'origin', `+${target.ref}:${local}`], { logged: true });
  if (!fetched.ok && !(await hasCommit(git, target.commit))) throw await remoteError(git, fetched);
}

function withCache<T>({ tools }: Git, dataDirectory: string, work: (cache: string) => T | Promise<T>): Promise<T> {
  const cache = path.join(dataDirectory, 'incoming', installKey(tools.directory));
  ensureDirectory(path.dirname(cache));
  return withLock(`${cache}.lock`, () => work(cache), CACHE_TIMEOUT_MS);
}

/** A shallow fetch records its cuts even in a dry run, so it needs a repository of its own, with the install's settings. */
async function fetchApart(borrowing: Git, scratch: string, args: string[]) {
  await borrowing.tools.git.run(['init', '--quiet', '--bare', '--template=', scratch]);
  await noteCuts(borrowing, scratch);
  const settings = ['-c', `include.path=${await borrowing.pathOf('config')}`];
  return borrowing.withEnv({ GIT_DIR: scratch }).attempt([...settings, ...args, SHALLOW_FETCH]);
}

/** Adds the install's cuts to the scratch repository's, and gives the file that lists them all. */
async function noteCuts(git: Git, scratch: string): Promise<string> {
  const file = path.join(scratch, 'shallow');
  const cuts = new Set([...splitLines(readStatusText(file)), ...(await git.cuts())]);
  fs.mkdirSync(scratch, { recursive: true });
  fs.writeFileSync(file, [...cuts].map((commit) => `${commit}\n`).join(''));
  return file;
}

function adoptPacks(source: string, packs: string): void {
  const temporary = path.join(packs, 'tmp_memdesk');
  const names = listNames(source).filter((name) => name.startsWith('pack-') && !name.endsWith('.keep'));
  // Git finds a pack by its index, so that comes last.
  for (const name of names.sort((a, b) => Number(a.endsWith('.idx')) - Number(b.endsWith('.idx')))) {
    withFileErrors(packs, () => {
      try {
        fs.rmSync(temporary, { force: true });
        fs.copyFileSync(path.join(source, name), temporary);
        rename(temporary, path.join(packs, name));
      } finally {
        fs.rmSync(temporary, { force: true });
      }
    });
  }
}

async function hasCommit(git: Git, commit: string): Promise<boolean> {
  // Unlike most commands, this one does not make a partial clone download what is missing.
  return (await git.attempt(['rev-list', '--missing=allow-any', '--max-count=1', commit, '--'])).ok;
}

/** A count is left out where it would mislead. */
async function compare(git: Git, head: string, target: Target, isShallow: boolean) {
  const relation = await git.relate(head, target.commit);
  const files = await git.list('diff-tree', '-r', '--name-only', '--no-renames', head, target.commit);
  const common = {
    relation,
    version: await git.versionAt(target.commit, target.ref),
    changedFileCount: files.length,
    changedFiles: files.slice(0, LISTED_FILES),
    incoming: [],
  };
  if (relation === 'unrelated') return { ...common, localCommits: [] };
  // A parked checkout may also have commits on the branch that it goes back to.
  const branchTip = target.kind === 'branch' && (await git.resolve(target.ref));
  const local = [...(branchTip ? [branchTip] : []), ...(await git.localOnly(head, target.commit))];
  const known = { ...common, localCount: await git.count(local), localCommits: await listCommits(git, local) };
  if (relation === 'unknown') return known;
  const incoming = [target.commit, '--not', head];
  const incomingCount = await git.count(incoming);
  // Where the history is cut off, only a commit that descends from the shared one is certain to be new.
  const shared = isShallow && (await git.run(['merge-base', head, target.commit]));
  if (shared && incomingCount !== (await git.count(['--ancestry-path', target.commit, '--not', shared]))) return known;
  return { ...known, incomingCount, incoming: await listCommits(git, incoming) };
}

async function listCommits(git: Git, range: readonly string[]) {
  const options = ['--no-show-signature', `--max-count=${LISTED_COMMITS}`, '--format=%H %cI %s'];
  return (await git.list('log', ...options, ...range, '--')).map((row) => {
    const [commit = '', at = '', ...subject] = row.split(' ');
    return { commit, at, subject: subject.join(' ') };
  });
}
