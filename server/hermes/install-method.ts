import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import type { Environment } from '@/server/system/environment';
import { gatewayFiles } from './gateway';
import type { Home } from './home';
import { readStatusRecord, readStatusText } from './status-file';

export const INSTALL_METHODS = ['git', 'docker', 'nix', 'nixos', 'apt', 'build', 'unknown'] as const;
export type InstallMethod = (typeof INSTALL_METHODS)[number];

/** The image's user, and the folder that holds its Hermes. */
const IMAGE = { uid: 10_000, install: '/opt/hermes/' };

/** What updates an install that is not a git checkout. */
const UPDATE_COMMANDS: Partial<Record<InstallMethod, string>> = {
  docker: 'docker pull nousresearch/hermes-agent:latest',
  nix: 'nix profile upgrade hermes-agent',
  nixos: 'sudo nixos-rebuild switch --upgrade',
  apt: 'pkg upgrade hermes-agent',
};

/** How Hermes was installed, by Hermes's own order of tests. Without a folder, only the home can tell. */
export function detectMethod(directory: string | undefined, home: Home, env: Environment): InstallMethod {
  if (home.source !== 'demo' && fs.existsSync('/etc/hermes/image-provenance.json')) return 'docker';
  if (directory && readStatusRecord(path.join(directory, 'install-stamp.json'))?.source === 'commit-build')
    return 'build';
  const hasGit = directory !== undefined && isCheckout(directory);
  const ofHome = readStamp(home.root);
  // A container and its host can share a home, so its "docker" does not describe a checkout on the host.
  const stamped = (directory && readStamp(directory)) || (ofHome === 'docker' && hasGit ? undefined : ofHome);
  if (stamped) return stamped === 'git' && !hasGit ? 'unknown' : stamped;
  const managed = !['', '0', 'false'].includes(env.HERMES_MANAGED?.trim().toLowerCase() ?? '');
  if (managed || fs.existsSync(path.join(home.root, '.managed'))) return 'nixos';
  if (directory?.startsWith('/nix/store/')) return 'nix';
  if (directory === undefined && isMountedInImage(home)) return 'docker';
  return hasGit ? 'git' : 'unknown';
}

export function installManaged(method: InstallMethod): AppError {
  const command = UPDATE_COMMANDS[method];
  const how =
    method === 'docker'
      ? 'seems to run in Docker, so memdesk does not change it. Pull the image, then create the container anew'
      : `is managed by ${method}, so memdesk does not change it. To update it, run`;
  const message = command
    ? `This Hermes ${how}: ${command}`
    : 'This Hermes is not a git checkout, so memdesk does not change it. Use the app or package manager that installed it.';
  return new AppError('install_managed', message, { method, command: command ?? '' });
}

/** The image stamps nothing in its home. Its user shows there, or if that was remapped, its gateway's command line. */
function isMountedInImage({ root }: Home): boolean {
  if (fs.statSync(root, { throwIfNoEntry: false })?.uid === IMAGE.uid && process.getuid?.() !== IMAGE.uid) return true;
  return gatewayFiles({ path: root }).some((file) => {
    const argv = readStatusRecord(file)?.argv;
    return Array.isArray(argv) && String(argv[0]).startsWith(IMAGE.install);
  });
}

function readStamp(folder: string): InstallMethod | undefined {
  const word = readStatusText(path.join(folder, '.install_method'))?.trim().toLowerCase();
  return INSTALL_METHODS.find((method) => method === word);
}

function isCheckout(directory: string): boolean {
  const git = path.join(directory, '.git');
  return fs.existsSync(path.join(git, 'HEAD')) || (readStatusText(git)?.startsWith('gitdir:') ?? false);
}
