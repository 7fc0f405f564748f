import { listGateways } from '@/server/hermes/gateway';
import { requireInstall } from '@/server/hermes/install';
import {
  awaitGateway,
  proveGateway,
  restartGateway,
  type KnownGateway,
  type Proof,
} from '@/server/hermes/updater/gateway-control';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { shortCommit, type Outcome } from '@/server/rules/install/update';
import { notice } from '@/server/rules/install/update-notices';
import { loadRuns } from '../../runs';
import type { Job, Skipped } from './job';

/** Records the gateways as they run now, and keeps any others that are owed a start. */
export function noteGateways(job: Job, alsoOwed: readonly string[] = []): void {
  const { ctx, record } = job;
  const live = listGateways(ctx.home, ctx.now());
  const unreachable = live.filter((gateway) => gateway.evidence === 'heartbeat').map((gateway) => gateway.owner);
  job.inform(...unreachable.map((profile) => notice('gateway_by_hand', { profile })));
  const known: KnownGateway[] = [
    ...live.map(({ owner, pid, codeSha }) => ({ profile: owner, pid, codeSha })),
    ...record.gateways,
    ...alsoOwed.map((profile) => ({ profile, pid: 0 })),
  ];
  const isFirst = ({ profile }: KnownGateway, index: number) =>
    known.findIndex((other) => other.profile === profile) === index;
  record.gateways = known.filter(isFirst).filter(({ profile }) => !unreachable.includes(profile));
}

/** Restarts each recorded gateway that does not run `commit` yet. Returns why not, if none could be. */
export async function restartGateways(job: Job, tools: Toolbox, commit: string): Promise<Skipped | undefined> {
  const { gateways } = job.record;
  const { launcher } = tools.install();
  if (gateways.length === 0) return 'no_gateways';
  if (!launcher) {
    job.warn(...gateways.map(({ profile }) => notice('gateway_by_hand', { profile })));
    return 'no_launcher';
  }
  for (const gateway of gateways) {
    // A new pid alone proves nothing here: it may have started before the dependencies were ready.
    const seen = proveGateway(tools, gateway, commit);
    const isProven = seen.state === 'fresh' && seen.codeSha !== undefined;
    const before = seen.state === 'fresh' ? { ...gateway, pid: seen.pid } : gateway;
    report(job, gateway, isProven ? seen : await restartGateway(tools, launcher, before, commit));
  }
  return undefined;
}

/** Looks for proof of the restart that Hermes's updater has made. */
export async function confirmGateways(job: Job, tools: Toolbox, commit: string): Promise<Skipped | undefined> {
  const { gateways } = job.record;
  await Promise.all(gateways.map(async (gateway) => report(job, gateway, await awaitGateway(tools, gateway, commit))));
  return gateways.length === 0 ? 'no_gateways' : undefined;
}

/** A run of its own: restarts the running gateways, and starts those that the last run left down. */
export async function runRestart(job: Job): Promise<Outcome> {
  const { ctx, record } = job;
  const tools = job.toolbox(requireInstall(ctx).directory);
  const last = (await loadRuns(ctx)).find((run) => run.id !== job.id && run.gateways.length > 0);
  const leftDown = last?.notices.filter(({ code }) => code === 'gateway_down') ?? [];
  const owed = leftDown.map(({ values }) => String(values.profile));
  noteGateways(job, owed);
  const { commit } = await tools.git.head();
  const version = await tools.git.versionAt(commit);
  Object.assign(record, { from: commit, to: commit, fromVersion: version, toVersion: version });
  await job.step('restart', () => restartGateways(job, tools, commit));
  return job.find('restart').status === 'warning' ? 'failed' : 'up_to_date';
}

function report(job: Job, { profile, pid }: KnownGateway, proof: Proof): void {
  if (proof.state !== 'fresh')
    return job.warn(notice(proof.state === 'stale' ? 'gateway_stale' : 'gateway_down', { profile }));
  const running = proof.codeSha ? `, running ${shortCommit(proof.codeSha)}` : '';
  job.log(`${profile}: pid ${pid > 0 ? `${pid} → ` : ''}${proof.pid}${running}`);
}
