import fs from 'node:fs';
import path from 'node:path';
import { withFileErrors } from '@/server/system/fs-errors';
import { withLock } from '@/server/system/lock';
import { listNames } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import { ensureDirectory } from '@/server/system/write-file';
import { askGit, git, gitPath, resolveCommit, splitNames, tryGit, type Head } from './git';
import { listCuts, listFetched, noteCuts, openScratch, SHALLOW_FETCH } from './shallow';
import { remoteError, type Target } from './target';
import { MINUTES, type Toolbox } from './toolbox';
import { readVersionAt } from './version-at';

const LISTED_COMMITS = 50;
const LISTED_FILES = 200;
const FETCH = ['fetch', '--no-tags', '--no-recurse-submodules'];

export interface Commit {
  commit: string;
  subject: string;
  at: string;
}

export interface Comparison {
  /** `current`: HEAD has all of the target. `unknown`: a shallow clone has too little history to tell. */
  relation: 'current' | 'behind' | 'diverged' | 'unrelated' | 'unknown';
  version?: string;
  /** Absent where a count would mislead. */
  incomingCount?: number;
  incoming: Commit[];
  changedFileCount: number;
  changedFiles: string[];
  localCount?: number;
  localCommits: Commit[];
}

/** Compares HEAD with the target. What must be downloaded goes into `cache`, so the repository stays as it is. */
export async function compareWithTarget(
  tools: Toolbox,
  head: Head,
  target: Target,
  cache: string,
): Promise<Comparison> {
  ensureDirectory(path.dirname(cache));
  const objects = await gitPath(tools, 'objects');
  const borrowing: Toolbox = {
    ...tools,
    gitEnv: { GIT_OBJECT_DIRECTORY: cache, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) },
  };
  const scratch = path.join(cache, 'scratch.git');
  const isShallow = (await listCuts(tools)).length > 0;
  const look = async () => {
    ensureDirectory(path.join(cache, 'pack'));
    if (target.commit !== head.commit && !(await hasCommit(borrowing, target.commit))) {
      fs.rmSync(cache, { recursive: true, force: true });
      ensureDirectory(path.join(cache, 'pack'));
      // A dry run downloads, and writes no ref. The limit keeps the download in one pack, for `fetchTarget` to adopt.
      const args = ['-c', 'fetch.unpackLimit=1', ...FETCH, '--dry-run', 'origin', target.ref];
      const apart = isShallow && (await openScratch(borrowing, scratch));
      const fetched = await (apart
        ? tryGit(apart.tools, [...apart.args, ...args, SHALLOW_FETCH])
        : tryGit(borrowing, args));
      if (!fetched.ok) throw await remoteError(tools, fetched);
    }
    const cuts = isShallow ? { GIT_SHALLOW_FILE: await noteCuts(tools, scratch) } : {};
    return compare({ ...tools, gitEnv: { ...borrowing.gitEnv, ...cuts } }, head, target, isShallow);
  };
  return withLock(`${cache}.lock`, look, 10 * MINUTES);
}

/** Brings the target into the repository, without downloading again what the comparison has. */
export async function fetchTarget(tools: Toolbox, target: Target, cache: string): Promise<void> {
  const packs = path.join(await gitPath(tools, 'objects'), 'pack');
  const isShallow = (await listCuts(tools)).length > 0;
  ensureDirectory(path.dirname(cache));
  // A shallow download is small, and is of no use without its cuts.
  const useCache = () => (isShallow ? fs.rmSync(cache, { recursive: true, force: true }) : adoptPacks(cache, packs));
  await withLock(`${cache}.lock`, useCache, 10 * MINUTES);
  const depth = isShallow && !(await hasCommit(tools, target.commit)) ? [SHALLOW_FETCH] : [];
  const local = target.kind === 'branch' ? `refs/remotes/origin/${target.name}` : target.ref;
  const fetched = await tryGit(tools, [...FETCH, ...depth, 'origin', `+${target.ref}:${local}`], { logged: true });
  if (!fetched.ok && !(await hasCommit(tools, target.commit))) throw await remoteError(tools, fetched);
}

/** The commits behind `tip` that neither the remote nor any of `others` has. */
export async function localOnly(tools: Toolbox, tip: string, ...others: string[]): Promise<string[]> {
  return [tip, '--not', ...others, ...(await listFetched(tools)), '--remotes=origin', '--tags=v*'];
}

export async function countCommits(tools: Toolbox, range: readonly string[]): Promise<number> {
  return Number(await git(tools, ['rev-list', '--count', ...range, '--']));
}

function adoptPacks(cache: string, packs: string): void {
  const source = path.join(cache, 'pack');
  // Git finds a pack by its index, so that comes last.
  const names = listNames(source).filter((name) => name.startsWith('pack-') && !name.endsWith('.keep'));
  for (const name of names.sort((a, b) => Number(a.endsWith('.idx')) - Number(b.endsWith('.idx')))) {
    const temporary = path.join(packs, 'tmp_memdesk');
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
  fs.rmSync(cache, { recursive: true, force: true });
}

async function hasCommit(tools: Toolbox, commit: string): Promise<boolean> {
  // Unlike most commands, this one does not make a partial clone download what is missing.
  return (await tryGit(tools, ['rev-list', '--missing=allow-any', '--max-count=1', commit, '--'])).ok;
}

async function compare(tools: Toolbox, head: Head, target: Target, isShallow: boolean): Promise<Comparison> {
  const relation = await relate(tools, head.commit, target.commit);
  const files = splitNames(
    await git(tools, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', head.commit, target.commit]),
  );
  const common = {
    relation,
    version: await readVersionAt(tools, target.commit, target.ref),
    changedFileCount: files.length,
    changedFiles: files.slice(0, LISTED_FILES),
    incoming: [],
  };
  if (relation === 'unrelated') return { ...common, localCommits: [] };
  // A parked checkout may also have commits on the branch that it goes back to.
  const branchTip = target.kind === 'branch' ? await resolveCommit(tools, target.ref) : undefined;
  const local = [...(branchTip ? [branchTip] : []), ...(await localOnly(tools, head.commit, target.commit))];
  const own = { localCount: await countCommits(tools, local), localCommits: await listCommits(tools, local) };
  if (relation === 'unknown') return { ...common, ...own };
  const incoming = [target.commit, '--not', head.commit];
  const incomingCount = await countCommits(tools, incoming);
  if (isShallow && incomingCount !== (await countSuccessors(tools, head.commit, target.commit)))
    return { ...common, ...own };
  return { ...common, ...own, incomingCount, incoming: await listCommits(tools, incoming) };
}

/** Where the history is cut off, only a commit that descends from the shared one is certain to be new. */
async function countSuccessors(tools: Toolbox, head: string, target: string): Promise<number> {
  return countCommits(tools, ['--ancestry-path', target, '--not', await git(tools, ['merge-base', head, target])]);
}

export async function relate(tools: Toolbox, head: string, target: string): Promise<Comparison['relation']> {
  const base = await askGit(tools, ['merge-base', head, target]);
  if (base === target) return 'current';
  if (base !== undefined) return base === head ? 'behind' : 'diverged';
  return (await listCuts(tools)).length > 0 ? 'unknown' : 'unrelated';
}

async function listCommits(tools: Toolbox, range: readonly string[]): Promise<Commit[]> {
  const args = [
    'log',
    '-z',
    '--no-show-signature',
    `--max-count=${LISTED_COMMITS}`,
    '--format=%H %cI %s',
    ...range,
    '--',
  ];
  return splitNames(await git(tools, args)).map((row) => {
    const [commit = '', at = '', ...subject] = row.split(' ');
    return { commit, at, subject: subject.join(' ') };
  });
}
