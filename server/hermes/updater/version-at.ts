import { readStamp, VERSION_FILES, versionIn } from '../install-version';
import { askGit } from './git';
import type { Toolbox } from './toolbox';

/** Leaves out the older tags that are dates, such as v2026.8.3. */
const RELEASE_TAGS = ['--match=v[0-9]*', '--exclude=v[0-9][0-9][0-9][0-9].*'];

/** A commit's version: from its source, the tag that named it, the install stamp or the nearest tag. "0.22.0+5" is five commits past one. */
export async function readVersionAt(tools: Toolbox, commit: string, ref?: string): Promise<string | undefined> {
  for (const name of VERSION_FILES) {
    const declared = versionIn(await askGit(tools, ['cat-file', 'blob', `${commit}:${name}`]));
    if (declared) return declared;
  }
  const stamp = readStamp(tools.directory);
  const named = /^refs\/tags\/v(.+)/.exec(ref ?? '')?.[1] ?? (stamp.commit === commit ? stamp.version : undefined);
  if (named) return named;
  const described = await askGit(tools, ['describe', '--tags', ...RELEASE_TAGS, commit]);
  return described?.slice(1).replace(/-(\d+)-g[0-9a-f]+$/, '+$1');
}
