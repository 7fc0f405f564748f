import fs from 'node:fs';
import path from 'node:path';
import { createProfileFolder } from '@/server/hermes/create-profile';
import { openHome } from '@/server/hermes/home';
import { findDataDirectory } from '@/server/storage/data-directory';
import type { Environment } from '@/server/system/environment';
import { withLock } from '@/server/system/lock';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import { createContext, type Context } from '../context';

/** What programs need in order to run at all. No key, install or provider setting gets through. */
const INHERITED_VARIABLES = ['PATH', 'LANG', 'LC_ALL', 'TZ', 'TMPDIR', 'TEMP', 'TMP', 'SystemRoot', 'PATHEXT'];
const SEEDING_TIMEOUT_MS = 60_000;

/** Opens the demo home, making it first if need be. All of it, history included, lives in one folder. */
export async function openDemo(env: Environment): Promise<Context> {
  const dataDirectory = findDataDirectory(env);
  const folder = path.join(dataDirectory, 'demo');
  const finished = path.join(folder, 'ready');
  ensureDirectory(dataDirectory);
  const open = async () => {
    if (fs.existsSync(finished)) return demoContext(folder, env);
    fs.rmSync(folder, { recursive: true, force: true });
    ensureDirectory(path.join(folder, '.hermes'));
    const ctx = demoContext(folder, env);
    createProfileFolder(ctx.home, 'work');
    await (await import('./seed')).seedDemo(ctx);
    writeFileAtomic(finished, '');
    return ctx;
  };
  return withLock(`${folder}.lock`, open, SEEDING_TIMEOUT_MS);
}

function demoContext(folder: string, env: Environment): Context {
  const inherited = Object.fromEntries(INHERITED_VARIABLES.map((name) => [name, env[name]]));
  return createContext({
    home: openHome(path.join(folder, '.hermes'), 'demo'),
    dataDirectory: path.join(folder, 'data'),
    env: { ...inherited, HOME: folder, USERPROFILE: folder, HERMES_MANAGED_DIR: path.join(folder, 'managed') },
  });
}
