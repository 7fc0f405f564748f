import { INSTALL_DIR_VARIABLE } from '@/server/hermes/install';
import { collectSecrets } from '@/server/hermes/secrets';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { resolveUserPath } from '@/server/system/environment';
import { isWithin, realPath } from '@/server/system/paths';
import type { Context } from '../context';

export function openToolbox({ home, env }: Context, directory: string): Toolbox {
  return { home, env, directory, secrets: collectSecrets(home, env) };
}

/** The folder that --install-dir names. */
export function namedInstall({ home, env }: Context): string | undefined {
  const named = home.source === 'demo' ? undefined : env[INSTALL_DIR_VARIABLE];
  return named === undefined ? undefined : realPath(resolveUserPath(named, env));
}

/** For a checkout known from a restore point, which may be too broken to be found. */
export function mayChangeInstall(ctx: Context, directory: string): boolean {
  if (isWithin(ctx.home.root, directory) || namedInstall(ctx) === directory) return true;
  return !['flag', 'demo'].includes(ctx.home.source);
}
