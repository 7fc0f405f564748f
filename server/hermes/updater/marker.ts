import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { errnoOf, explainFileError } from '@/server/system/fs-errors';
import { inspectProcess, isSameProcess } from '@/server/system/process-info';
import { statOf } from '@/server/system/read-file';
import type { Home } from '../home';
import { listProfiles } from '../profiles';
import { readStatusText } from '../status-file';

export const MARKER = '.hermes-update-in-progress';
/** A marker without its process's start time is trusted for this long. */
const MAX_AGE_MS = 20 * 60_000;
/** An empty marker is one that is being written. */
const CLAIM_MS = 5000;

/** Throws while any updater holds Hermes's marker. Older releases put it in the profile that they ran in. */
export function assertNoMarker(home: Home, now: Date): void {
  for (const profile of listProfiles(home)) {
    const holder = readHolder(path.join(profile.path, MARKER), now);
    if (holder !== undefined) throw updateRunning(holder);
  }
}

export function updateRunning(pid: number): AppError {
  const who = pid > 0 ? ` (pid ${pid})` : '';
  return new AppError('update_running', `Another update or rollback is running${who}. Wait for it to end.`, { pid });
}

/** Holds the marker for as long as `work` runs. A `hermes update` that we start accepts it as its own. */
export async function withMarker<T>({ home, now }: { home: Home; now: () => Date }, work: () => Promise<T>) {
  const file = path.join(home.root, MARKER);
  const startedAt = inspectProcess(process.pid)?.startedAt;
  const content = () =>
    `${process.pid}\n${Math.floor(now().getTime() / 1000)}\n${startedAt ? `ct:${startedAt.toFixed(3)}\n` : ''}`;
  const isOurs = () => readStatusText(file)?.startsWith(`${process.pid}\n`);
  const stale = readStatusText(file);
  assertNoMarker(home, now());
  try {
    if (stale !== undefined && readStatusText(file) === stale) fs.rmSync(file, { force: true });
    fs.writeFileSync(file, content(), { flag: 'wx', mode: 0o644 });
  } catch (error) {
    throw errnoOf(error) === 'EEXIST' ? updateRunning(0) : explainFileError(error, file);
  }
  // Older releases would take it for stale during a long drain. The time keeps its length, so the rest stays.
  const refresh = setInterval(() => {
    if (isOurs()) fs.writeFile(file, content().split('\n', 2).join('\n'), { flag: 'r+' }, () => undefined);
  }, 5 * 60_000);
  try {
    return await work();
  } finally {
    clearInterval(refresh);
    if (isOurs()) fs.rmSync(file, { force: true });
  }
}

/** The pid that holds a marker, 0 for a claim in progress, and undefined for none or a stale one. */
function readHolder(file: string, now: Date): number | undefined {
  const text = readStatusText(file);
  if (text === undefined) return undefined;
  if (text.trim() === '') return now.getTime() - (statOf(file)?.mtimeMs ?? 0) < CLAIM_MS ? 0 : undefined;
  const [, delegate, delegateStart] = /^delegate:(\d+) ct:([\d.]+)/m.exec(text) ?? [];
  if (delegate && isSameProcess({ pid: Number(delegate), startedAt: Number(delegateStart) })) return Number(delegate);
  const [pid = NaN, since = NaN] = text.split('\n').map(Number);
  const start = /^ct:([\d.]+)/m.exec(text)?.[1];
  if (start) return isSameProcess({ pid, startedAt: Number(start) }) ? pid : undefined;
  return inspectProcess(pid) && now.getTime() - since * 1000 < MAX_AGE_MS ? pid : undefined;
}
