import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readConfig } from '@/server/hermes/config';
import type { Install } from '@/server/hermes/install';
import { listProfiles } from '@/server/hermes/profiles';
import { probeImports } from '@/server/hermes/updater/code-checks';
import type { RestorePoint } from '@/server/storage/restore-points';
import type { Context } from '../../context';
import { openToolbox } from '../open-toolbox';
import type { Run } from '../runs';

/** Whether Hermes can start as things are now: each config can be read, and its code imports. */
export async function checkHealth(ctx: Context, install: Install | undefined): Promise<RestorePoint['health']> {
  if (listProfiles(ctx.home).some((profile) => readConfig(profile, ctx.env).problem)) return 'broken';
  if (!install) return 'good';
  if (!install.python) return undefined;
  // Importing Hermes writes to its home, so it is given another.
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'memdesk-probe-'));
  try {
    await probeImports({ ...openToolbox(ctx, install.directory), home: { ...ctx.home, root } }, install.python);
    return 'good';
  } catch {
    return 'broken';
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

/** What an update saved before it undid itself is broken, even if it imports. */
export function healthOf({ id, health }: RestorePoint, runs: readonly Run[]) {
  return runs.some((run) => run.kind === 'update' && run.savedPoint === id) ? 'broken' : (health ?? 'unchecked');
}
