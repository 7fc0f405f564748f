import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { explainFileError, withFileErrors } from '@/server/system/fs-errors';
import { realPath } from '@/server/system/paths';
import { statOf } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import { ensureDirectory, randomTag, syncDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Home } from './home';
import { findProfile, PROFILE_NAME, resolveProfile, tombstonePath, type Profile } from './profiles';

const RESERVED_NAMES = ['hermes', 'default', 'test', 'tmp', 'root', 'sudo'];
const FOLDERS = ['memories', 'sessions', 'skills', 'skins', 'logs', 'plans', 'workspace', 'cron', 'home'];
const CLONED = ['config.yaml', '.env', 'SOUL.md', 'memories/MEMORY.md', 'memories/USER.md', 'skills'];

export function createProfileFolder(home: Home, requestedName: string): Profile {
  using staged = stageProfile(home, requestedName);
  return staged.commit();
}

/** An empty profile under a hidden name, to fill and then commit. */
export function stageProfile(home: Home, requestedName: string): Disposable & { folder: string; commit(): Profile } {
  const name = requestedName.trim().toLowerCase();
  if (findProfile(home, name)) throw alreadyExists(name, resolveProfile(home, name).path);
  if (!PROFILE_NAME.test(name) || RESERVED_NAMES.includes(name)) {
    const profile = truncate(name, 80);
    const message =
      `'${profile}' cannot name a profile. Use 1 to 64 of a-z, 0-9, _ and -, starting with a letter or digit, ` +
      `and none of: ${RESERVED_NAMES.join(', ')}.`;
    throw new AppError('invalid_profile_name', message, { profile, reserved: RESERVED_NAMES });
  }
  const directory = path.join(home.root, 'profiles', name);
  // What a deleted profile left behind must be neither overwritten nor brought back to life.
  if (fs.existsSync(directory)) throw alreadyExists(name, directory);

  // Built aside and renamed, so that a gateway that scans for profiles never finds half of one.
  const staging = path.join(home.root, 'profiles', `.${name}.staging-${randomTag()}`);
  function commit(): Profile {
    for (const folder of FOLDERS) ensureDirectory(path.join(staging, folder));
    // "hermes update" copies the root's secrets into any profile that has no .env.
    const env = path.join(staging, '.env');
    if (!fs.existsSync(env)) writeFileAtomic(env, '# API keys and tokens for this profile.\n');
    withFileErrors(directory, () => {
      rename(staging, directory);
      fs.rmSync(tombstonePath(home, name), { force: true });
    });
    syncDirectory(path.dirname(directory));
    return resolveProfile(home, name);
  }
  ensureDirectory(staging);
  return { folder: staging, commit, [Symbol.dispose]: () => fs.rmSync(staging, { recursive: true, force: true }) };
}

function alreadyExists(profile: string, directory: string): AppError {
  const message = `The folder of profile '${profile}' already exists at ${directory}. Choose another name.`;
  return new AppError('profile_exists', message, { profile, path: directory });
}

/** Copies what `hermes profile create --clone` copies. As there, only the links inside `skills` stay links. */
export async function cloneInto(folder: string, source: Profile): Promise<void> {
  const copies: string[] = [];
  const filter = (_from: string, to: string) => copies.push(to) > 0;
  const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter };
  for (const name of CLONED) {
    const [from, to] = [path.join(source.path, name), path.join(folder, name)];
    if (!statOf(from)) continue;
    ensureDirectory(path.dirname(to));
    try {
      await fs.promises.cp(realPath(from), to, options);
      if (name === '.env') fs.chmodSync(to, 0o600);
    } catch (error) {
      throw explainFileError(error, from);
    }
  }
  const { uid, gid } = fs.statSync(folder);
  if (process.getuid?.() === 0) for (const copy of copies) await fs.promises.lchown(copy, uid, gid);
}
