import fs from 'node:fs';
import path from 'node:path';
import { listGateways } from '@/server/hermes/gateway';
import { requireInstall } from '@/server/hermes/install';
import { DEFAULT_PROFILE } from '@/server/hermes/profiles';
import { listServiceFiles } from '@/server/hermes/updater/footprint';
import { stopGateway } from '@/server/hermes/updater/gateway-control';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError } from '@/server/rules/errors';
import { uninstallPhrase } from '@/server/rules/install/update';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { explainFileError } from '@/server/system/fs-errors';
import { listNames } from '@/server/system/read-file';
import { describeFailure } from '@/server/system/run-process';
import { withJob, type Job } from '../../background/jobs';
import type { Context } from '../../context';
import { settleRuns, withInstallHeld } from '../runs';
import { planUninstall } from './plan-uninstall';
import type { UninstallInput } from './schemas';

/** Stops the gateways, exports, lets Hermes's uninstaller do what it can, and removes what of the plan is left. */
export async function uninstall(ctx: Context, input: UninstallInput, report?: (line: string) => void) {
  const phrase = uninstallPhrase(input.full);
  if (input.confirm.trim() !== phrase) {
    throw new AppError('confirmation_required', `Nothing was removed. To go on, confirm with "${phrase}".`, { phrase });
  }
  return withJob(ctx, 'uninstall', (job) => withInstallHeld(ctx, () => carryOut(ctx, job, input, report)));
}

async function carryOut(ctx: Context, job: Job, input: UninstallInput, report?: (line: string) => void) {
  const { items, exportTo, usesUninstaller } = await planUninstall(ctx, input);
  const { directory, launcher } = requireInstall(ctx);
  const log: string[] = [];
  const tools = new Toolbox(ctx, directory, (line) => {
    log.push(line);
    report?.(line);
  });
  report?.(`Exporting to ${exportTo}…`);
  // Data that is about to go must not change after its export. Otherwise Hermes runs on until the export is safe.
  job.throwIfCancelled();
  if (input.full) await stopGateways(ctx, tools, launcher);
  await exportWhole(job, exportTo, input);
  job.report({ step: 'removing' });
  if (!input.full) await stopGateways(ctx, tools, launcher);
  // While the home is still there to be known by.
  await settleRuns(ctx);

  const notices = await runUninstaller(tools, usesUninstaller ? launcher : undefined, input.full);
  const removed = items.filter((item) => item.remove).map((item) => item.path);
  const kept = items.filter((item) => !item.remove).map((item) => item.path);
  for (const place of removed) {
    await fs.promises.rm(place, { recursive: true, force: true, maxRetries: 3 }).catch((error: unknown) => {
      throw explainFileError(error, place);
    });
  }
  notices.push(...listServiceFiles(tools).map((file) => notice('left_behind', { path: file })));
  return { exportedTo: exportTo, removed, kept, log, notices };
}

/** Once this returns, the job can no longer be cancelled. */
async function exportWhole(job: Job, folder: string, { full, conversations }: UninstallInput): Promise<void> {
  const existed = fs.existsSync(folder);
  try {
    await job.run('exportHome', { folder, full, conversations });
    job.commit();
  } catch (error) {
    // The folder was new or empty. Half an export would only be mistaken for a whole one.
    const written = existed ? listNames(folder).map((name) => path.join(folder, name)) : [folder];
    for (const place of written) await fs.promises.rm(place, { recursive: true, force: true });
    throw error;
  }
}

async function stopGateways(ctx: Context, tools: Toolbox, launcher: string | undefined): Promise<void> {
  for (const gateway of listGateways(ctx.home, ctx.now())) await stopGateway(tools, launcher, gateway);
  const [survivor] = listGateways(ctx.home, ctx.now());
  if (!survivor) return;
  const { owner: profile, pid } = survivor;
  const message = `The gateway of ${profile} (pid ${pid}) could not be stopped, so nothing was removed. Stop it and try again.`;
  throw new AppError('gateway_still_running', message, { profile, pid: String(pid) });
}

async function runUninstaller(tools: Toolbox, launcher: string | undefined, full: boolean): Promise<Notice[]> {
  if (!launcher) return [notice('path_lines_left', {})];
  const args = ['uninstall', '--yes', ...(full ? ['--full'] : [])];
  const result = await tools.runHermes(launcher, DEFAULT_PROFILE, args, { minutes: 10 });
  if (result.ok) return [];
  return [notice('uninstaller_failed', { reason: describeFailure(result) }), notice('path_lines_left', {})];
}
