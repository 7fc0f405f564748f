import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import type { Environment } from '@/server/system/environment';
import { describeFailure, runProcess } from '@/server/system/run-process';
import { FIRST_RELEASE, type Release } from './releases';
import { MAKE_VENV } from './stand-in';

const TIMEOUT_MS = 120_000;

/** Where a stand-in install and its remote live. */
export interface Site {
  directory: string;
  remote: string;
  env: Environment;
}

/** A bare remote with the first release, and a clone of it with a venv in which it is installed. */
export async function buildInstall(site: Site, first: Release = FIRST_RELEASE): Promise<void> {
  const { directory, remote } = site;
  await run(site, 'git', ['init', '--quiet', '--bare', remote]);
  await run(site, 'git', ['-C', remote, 'symbolic-ref', 'HEAD', 'refs/heads/main']);
  await publish(site, 'main', [first], null);
  await run(site, 'git', ['clone', '--quiet', remote, directory]);
  await run(site, 'python3', ['-c', MAKE_VENV, directory]);
}

/** Adds commits to a branch of the remote, on top of `base`. With null they begin a history of their own. */
export async function publish(
  site: Site,
  branch: string,
  releases: readonly Release[],
  base: string | null = 'main',
): Promise<void> {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = releases.map(({ message, files }, index) => {
    const changes = Object.entries(files).map(([name, text]) =>
      text === null ? `D ${name}\n` : `M 644 inline ${name}\n${data(text)}`,
    );
    const parent = index === 0 && base !== null ? `from refs/heads/${base}^0\n` : '';
    const committer = `committer Hermes stand-in <stand-in@localhost> ${Math.floor(Date.now() / 1000)} +0000\n`;
    return `commit refs/heads/${branch}\n${committer}${data(message)}${parent}${changes.join('')}`;
  });
  await run(site, 'git', ['-C', site.remote, 'fast-import', '--quiet', '--force'], commits.join(''));
}

/** The stand-in's gateways end by themselves once this process has. */
export function ownGateways(homeRoot: string): void {
  fs.writeFileSync(path.join(homeRoot, 'stand-in-owner.json'), JSON.stringify({ pid: process.pid }));
}

async function run({ env }: Site, command: string, args: string[], input?: string): Promise<void> {
  const result = await runProcess(command, args, { env, input, timeoutMs: TIMEOUT_MS });
  if (result.ok) return;
  const reason = `${path.basename(command)}: ${describeFailure(result)}`;
  const message = `The demo's install could not be made (${reason}). It takes git and Python 3 on PATH, on Linux or macOS.`;
  throw new AppError('demo_install_failed', message, { reason });
}
