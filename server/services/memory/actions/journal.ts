import fs from 'node:fs';
import path from 'node:path';
import { withFileErrors } from '@/server/system/fs-errors';
import { listNames } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../../context';

// A file for each action of several steps that is under way. Files, so that any command can look without our database.

export interface OpenAction {
  action: string;
  profileKey: string;
  writesStores: boolean;
}

export function journalPath(ctx: Context): string {
  return path.join(ctx.dataDirectory, 'open-actions');
}

export function noteOpen(ctx: Context, open: OpenAction): void {
  ensureDirectory(journalPath(ctx));
  writeFileAtomic(path.join(journalPath(ctx), open.action), JSON.stringify(open));
}

export function noteClosed(ctx: Context, action: string): void {
  const file = path.join(journalPath(ctx), action);
  withFileErrors(file, () => fs.rmSync(file, { force: true }));
}

export function listOpen(ctx: Context): string[] {
  return listNames(journalPath(ctx)).filter((name) => !name.startsWith('.'));
}

export function readOpen(ctx: Context, action: string): OpenAction {
  return JSON.parse(fs.readFileSync(path.join(journalPath(ctx), action), 'utf8')) as OpenAction;
}

/** For a reader: waits for an action that is under way, or settles one that was killed. A writer reports any failure. */
export async function awaitOpenActions(ctx: Context): Promise<void> {
  try {
    if (listOpen(ctx).length === 0) return;
    const { holdHistory } = await import('./hold-history');
    await holdHistory(ctx, () => undefined);
  } catch {
    return;
  }
}
