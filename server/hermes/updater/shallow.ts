import fs from 'node:fs';
import path from 'node:path';
import { readStatusText } from '../status-file';
import { askGit, git, gitPath } from './git';
import type { Toolbox } from './toolbox';

// Hermes's installer clones with depth 1. There a plain fetch downloads the whole history as soon as a merge
// reaches behind the clone's first commit, and git cannot tell the remote's older commits from the user's own.

export const SHALLOW_FETCH = '--depth=50';

/** The commits at which the history is cut off. Empty for a whole clone. */
export async function listCuts(tools: Toolbox): Promise<string[]> {
  return readCuts(await gitPath(tools, 'shallow'));
}

/** The commits known to have come from the remote, though its branch may no longer lead to them. */
export async function listFetched(tools: Toolbox): Promise<string[]> {
  const cuts = await listCuts(tools);
  if (cuts.length === 0) return [];
  const earlierTips = await askGit(tools, ['rev-list', '--walk-reflogs', '--remotes=origin', '--']);
  return [...new Set([...cuts, ...(earlierTips?.split('\n').filter(Boolean) ?? [])])];
}

/** A shallow fetch records its cuts even in a dry run, so it needs a repository of its own, with the install's settings. */
export async function openScratch(tools: Toolbox, folder: string): Promise<{ tools: Toolbox; args: string[] }> {
  await git({ ...tools, gitEnv: undefined }, ['init', '--quiet', '--bare', '--template=', folder]);
  await noteCuts(tools, folder);
  return {
    tools: { ...tools, gitEnv: { ...tools.gitEnv, GIT_DIR: folder } },
    args: ['-c', `include.path=${await gitPath(tools, 'config')}`],
  };
}

/** Adds the install's cuts to the scratch repository's, and gives the file that lists them all. */
export async function noteCuts(tools: Toolbox, folder: string): Promise<string> {
  const file = path.join(folder, 'shallow');
  const cuts = new Set([...readCuts(file), ...(await listCuts(tools))]);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(file, [...cuts].map((commit) => `${commit}\n`).join(''));
  return file;
}

function readCuts(file: string): string[] {
  return readStatusText(file)?.split('\n').filter(Boolean) ?? [];
}
