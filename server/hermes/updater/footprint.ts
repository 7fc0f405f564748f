import fs from 'node:fs';
import path from 'node:path';
import { userHome } from '@/server/system/environment';
import { isWithin, realPath } from '@/server/system/paths';
import { listNames } from '@/server/system/read-file';
import { foldersNamedBy, installKey } from '../install-launcher';
import { readStatusText } from '../status-file';
import type { Toolbox } from './toolbox';

const LAUNCHER_NAMES = ['hermes', 'hermes-acp', 'hermes-agent'];
const SERVICE_NAME = /^(hermes-gateway|ai\.hermes\.gateway)/;
const HOME_SIGNS = ['config.yaml', 'memories', 'state.db', 'SOUL.md', 'sessions', 'hermes-agent', 'hermes_cli'];

/** One sign alone, such as a config.yaml, could be any project's. */
export function looksLikeHome(folder: string): boolean {
  return HOME_SIGNS.filter((name) => fs.existsSync(path.join(folder, name))).length >= 2;
}

/** The installer's wrappers: those that run this install, and those that run another. */
export function listLaunchers({ directory, home, env }: Toolbox): { own: string[]; foreign: string[] } {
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
export function listRuntimeRecords({ directory, home }: Toolbox): string[] {
  const record = path.join(home.root, 'installs', installKey(directory));
  return fs.existsSync(record) && isWithin(home.root, realPath(record)) ? [record] : [];
}

/** The systemd and launchd files that would start a gateway from this install. */
export function listServiceFiles({ directory, env }: Toolbox): string[] {
  return ['.config/systemd/user', '/etc/systemd/system', 'Library/LaunchAgents']
    .map((folder) => path.resolve(userHome(env), folder))
    .flatMap((folder) => listNames(folder).map((name) => path.join(folder, name)))
    .filter((file) => SERVICE_NAME.test(path.basename(file)) && readStatusText(file)?.includes(directory));
}
