import fs from 'node:fs';
import path from 'node:path';
import { explainFileError } from '@/server/system/fs-errors';
import { realPath } from '@/server/system/paths';
import { statOf } from '@/server/system/read-file';
import { ensureDirectory } from '@/server/system/write-file';
import type { Profile } from './profiles';

const CLONED = ['config.yaml', '.env', 'SOUL.md', 'memories/MEMORY.md', 'memories/USER.md', 'skills'];

/** Copies what `hermes profile create --clone` copies. As there, only the links inside `skills` stay links. */
export async function cloneInto(folder: string, source: Profile): Promise<void> {
  const copies: string[] = [];
  const filter = (_from: string, to: string) => copies.push(to) > 0;
  for (const name of CLONED) {
    const [from, to] = [path.join(source.path, name), path.join(folder, name)];
    if (!statOf(from)) continue;
    ensureDirectory(path.dirname(to));
    try {
      await fs.promises.cp(realPath(from), to, {
        recursive: true,
        verbatimSymlinks: true,
        preserveTimestamps: true,
        filter,
      });
      if (name === '.env') fs.chmodSync(to, 0o600);
    } catch (error) {
      throw explainFileError(error, from);
    }
  }
  const { uid, gid } = fs.statSync(folder);
  if (process.getuid?.() === 0) for (const copy of copies) await fs.promises.lchown(copy, uid, gid);
}
