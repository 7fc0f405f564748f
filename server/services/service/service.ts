import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '@/server/hermes/home';
import type { Listening } from '@/server/rules/access/reach';
import { AppError } from '@/server/rules/errors';
import { withFileErrors } from '@/server/system/fs-errors';
import { readBytes } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Desk } from '../access/desk';
import { listServers } from '../access/running-servers';
import { launchd } from './launchd';
import { MARK, type Manager } from './manager';
import { planLaunch } from './plan-launch';
import type { ServiceStatus } from './schemas';
import { systemd } from './systemd';

const MAX_UNIT_BYTES = 1024 * 1024;
const START_TIMEOUT_MS = 60_000;
const START_POLL_MS = 300;
const MANAGERS: Partial<Record<NodeJS.Platform, (desk: Desk) => Manager>> = { linux: systemd, darwin: launchd };

function readService(desk: Desk): ServiceStatus {
  const manager = MANAGERS[process.platform]?.(desk);
  if (!manager) return { state: 'unsupported', installed: false, isSelf: false };
  const installed = readUnit(manager) !== undefined;
  const server = listServers(desk).find(({ isService }) => isService);
  return {
    state: server ? 'running' : installed ? 'stopped' : 'not_installed',
    installed,
    isSelf: server?.process.pid === process.pid,
    manager: manager.name,
    path: manager.unitPath,
    pid: server?.process.pid,
    url: server?.origin,
    logs: manager.logs,
    lingerCommand: installed ? manager.lingerCommand() : undefined,
  };
}

/** Only the manager can tell a service that waits for its port from one that has stopped. */
export async function inspectService(desk: Desk): Promise<ServiceStatus> {
  const status = readService(desk);
  if (status.state !== 'stopped' || listServers(desk).length === 0) return status;
  return (await findManager(desk).isActive()) ? { ...status, state: 'waiting' } : status;
}

/** The unit that `installService` would write. */
export function draftUnit(desk: Desk, home: Home, listening: Listening): { path: string; unit: string } {
  const manager = findManager(desk);
  return { path: manager.unitPath, unit: manager.render(planLaunch(desk, home, listening)) };
}

export function installedUnit(desk: Desk): { path: string; unit?: string } {
  const manager = findManager(desk);
  return { path: manager.unitPath, unit: readUnit(manager) };
}

/** Succeeds once the service serves, or waits for a memdesk in a terminal to give up the port. */
export async function installService(desk: Desk, home: Home, listening: Listening): Promise<ServiceStatus> {
  const manager = findManager(desk);
  const unit = manager.render(planLaunch(desk, home, listening));
  const earlier = readOwnUnit(desk, manager);
  const replaced = readService(desk).pid;
  ensureDirectory(path.dirname(manager.unitPath));
  writeFileAtomic(manager.unitPath, unit);
  await manager.start().catch(async (error: unknown) => {
    if (earlier === undefined) {
      await manager.stop().catch(() => undefined);
      removeUnit(manager);
    } else writeFileAtomic(manager.unitPath, earlier);
    throw error;
  });

  for (const deadline = performance.now() + START_TIMEOUT_MS; performance.now() < deadline;) {
    await sleep(START_POLL_MS);
    const status = readService(desk);
    if (status.state === 'running' && status.pid !== replaced) return status;
    if (!(await manager.isActive())) break;
    if (listServers(desk).some((other) => !other.isService && other.listening.port === listening.port))
      return { ...status, state: 'waiting' };
  }
  const message = `The service is installed, but did not start. Another program may have port ${listening.port}. For the cause, run: ${manager.logs}`;
  throw new AppError('service_not_started', message, { logs: manager.logs });
}

/** MEMDESK_HOME stays as it is. */
export async function uninstallService(desk: Desk, { demo = false } = {}): Promise<ServiceStatus> {
  if (demo) throw new AppError('forbidden', 'The demo leaves the service alone. Open a real home first.');
  const manager = findManager(desk);
  if (readOwnUnit(desk, manager) !== undefined) {
    await manager.stop();
    removeUnit(manager);
  }
  return readService(desk);
}

function findManager(desk: Desk): Manager {
  const manager = MANAGERS[process.platform]?.(desk);
  if (manager) return manager;
  const message = 'A service needs systemd or launchd. Here, have the system run "memdesk serve --no-open" at login.';
  throw new AppError('service_unsupported', message);
}

function readUnit({ unitPath }: Manager): string | undefined {
  return readBytes(unitPath, MAX_UNIT_BYTES)?.toString();
}

/** The unit, if this process may replace or remove it. */
function readOwnUnit(desk: Desk, manager: Manager): string | undefined {
  if (readService(desk).isSelf) {
    const message = 'The service cannot stop itself and still answer. Use "memdesk service" in a terminal.';
    throw new AppError('service_is_self', message);
  }
  const unit = readUnit(manager);
  if (unit === undefined || unit.includes(MARK)) return unit;
  const message = `${manager.unitPath} was not written by memdesk, so it was left alone. Move it aside first.`;
  throw new AppError('service_not_ours', message, { path: manager.unitPath });
}

function removeUnit({ unitPath }: Manager): void {
  withFileErrors(unitPath, () => fs.rmSync(unitPath, { force: true }));
}
