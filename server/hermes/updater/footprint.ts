import fs from 'node:fs';
import path from 'node:path';
import { userHome, type Environment } from '@/server/system/environment';
import { isWithin, realPath } from '@/server/system/paths';
import { listNames } from '@/server/system/read-file';
import type { Home } from '../home';
import { foldersNamedBy, installKey } from '../install-launcher';
import { readStatusText } from '../status-file';

const LAUNCHER_NAMES = ['hermes', 'hermes-acp', 'hermes-agent'];
const HOME_SIGNS = ['config.yaml', 'memories', 'state.db', 'SOUL.md', 'sessions', 'hermes-agent', 'hermes_cli'];

/** One sign alone, such as a config.yaml, could be any project's. */
export function looksLikeHome(folder: string): boolean {
  return HOME_SIGNS.filter((name) => fs.existsSync(path.join(folder, name))).length >= 2;
}

/** The installer's wrappers: those that run this install, and those that run another. */
export function listLaunchers(directory: string, home: Home, env: Environment): { own: string[]; foreign: string[] } {
  const folders = [path.join(userHome(env), '.local', 'bin'), ...(home.source === 'demo' ? [] : ['/usr/local/bin'])];
  const found = folders
    .flatMap((folder) => LAUNCHER_NAMES.map((name) => path.join(folder, name)))
    .filter((file) => fs.existsSync(file));
  const names = (file: string, folder: string) => foldersNamedBy(file, env).includes(realPath(folder));
  const runsInstall = (file: string) => names(file, directory);
  // The `hermes-acp` that an update adds only hands over to the `hermes` beside it.
  const handsOver = (file: string) =>
    names(file, path.dirname(file)) && runsInstall(path.join(path.dirname(file), 'hermes'));
  const own = found.filter((file) => runsInstall(file) || handsOver(file));
  return { own, foreign: found.filter((file) => !own.includes(file)) };
}

/** Where the newer generation keeps this checkout's environments. */
export function findRuntimeRecord(directory: string, home: Home): string | undefined {
  const record = path.join(home.root, 'installs', installKey(directory));
  return fs.existsSync(record) && isWithin(home.root, realPath(record)) ? record : undefined;
}

/** The systemd and launchd files that would start a gateway from this install. */
export function listServiceFiles(directory: string, env: Environment): string[] {
  const own = userHome(env);
  const folders = [
    path.join(own, '.config', 'systemd', 'user'),
    '/etc/systemd/system',
    path.join(own, 'Library', 'LaunchAgents'),
  ];
  return folders
    .flatMap((folder) => listNames(folder).map((name) => path.join(folder, name)))
    .filter(
      (file) =>
        /^(hermes-gateway|ai\.hermes\.gateway)/.test(path.basename(file)) && readStatusText(file)?.includes(directory),
    );
}
