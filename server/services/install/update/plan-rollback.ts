import fs from 'node:fs';
import path from 'node:path';
import { hasTable, writeStamp } from '@/server/hermes/database-files';
import { listGateways } from '@/server/hermes/gateway';
import { memoryFileName, STATE_DB } from '@/server/hermes/home-files';
import { installNotNamed } from '@/server/hermes/install';
import { providerIn } from '@/server/hermes/keep-provider';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { collectSecrets } from '@/server/hermes/secrets';
import { listEndangered } from '@/server/hermes/updater/checkout';
import { diffConfigFile } from '@/server/hermes/updater/config-diff';
import { readLatestConfigVersion } from '@/server/hermes/updater/defaults';
import { readHead, resolveCommit } from '@/server/hermes/updater/git';
import { diffPackages, listPackages, type Package } from '@/server/hermes/updater/packages';
import { listProviderPackages } from '@/server/hermes/updater/provider-packages';
import { currentInstall } from '@/server/hermes/updater/toolbox';
import { readVersionAt } from '@/server/hermes/updater/version-at';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError } from '@/server/rules/errors';
import { nameSome } from '@/server/rules/install/update';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { TARGETS } from '@/server/rules/targets';
import { findStoredFile, readPoint, shelfOf, verifiedPath, type RestorePoint } from '@/server/storage/restore-points';
import type { Context } from '../../context';
import { entriesOf } from '../../memory/history/content';
import { mayChangeInstall, namedInstall, openToolbox } from '../open-toolbox';
import { healthOf } from '../restore-points/point-health';
import { pairProfiles } from '../restore-points/point-profiles';
import { readVersions } from '../restore-points/put-back';
import { loadRuns, type Run } from '../runs';
import { openSessions } from './preflight';
import { findUndoable } from './read-status';
import type { RollbackInput, RollbackPlan } from './schemas';

/** Migrations only go forward, so these go back with the code. Keys in auth.json are single-use, and stay. */
const CONFIG_FILES = ['config.yaml', '.env'];
/** The release with this config version brought a gateway whose state.db older code cannot open. */
const GATEWAY_RUNTIME_VERSION = 51;
const GATEWAY_RUNTIME_TABLE = 'runtime_epoch';

/** What a rollback would change. It verifies the whole point, changes nothing, and needs no working Hermes. */
export async function planRollback(ctx: Context, input: RollbackInput): Promise<RollbackPlan> {
  // A point that is named needs no history, which may be what is damaged.
  const runs = await (input.id === undefined ? loadRuns(ctx) : loadRuns(ctx).catch(() => []));
  const id = input.id ?? findUndoable(ctx, runs);
  if (id instanceof AppError) throw id;
  const point = readPoint(shelfOf(ctx), id);
  for (const { name, files } of point.profiles)
    for (const file of files) await verifiedPath(shelfOf(ctx), id, { ...file, profile: name });

  const running = listGateways(ctx.home, ctx.now()).map((gateway) => gateway.owner);
  const pairs = pairProfiles(ctx, point);
  const ranThen = pairs.flatMap(({ stored, profile }) =>
    profile && point.gateways.includes(stored.name) ? profile.name : [],
  );
  const plan: RollbackPlan = {
    restorePoint: id,
    createdAt: point.createdAt,
    packages: [],
    config: [],
    memory: [],
    databases: [],
    providers: [],
    hasConversations: point.profiles.some(({ files }) => files.some((file) => file.path === STATE_DB)),
    gateways: [...new Set([...running, ...ranThen])],
    notices: openSessions(ctx),
  };
  if (healthOf(point, runs) === 'broken') plan.notices.push(notice('point_broken', { point: id }));
  for (const { profile } of pairs) if (profile) await planProvider(ctx, point, profile, plan, runs);
  await planCode(ctx, point, plan);
  for (const { stored, profile } of pairs) {
    if (!profile) {
      plan.notices.push(notice('profile_gone', { profile: stored.name }));
      continue;
    }
    await planFiles(ctx, point, profile, plan, input.memory);
    planDatabase(point, profile, plan, input.conversations);
  }
  return plan;
}

async function planCode(ctx: Context, point: RestorePoint, plan: RollbackPlan): Promise<void> {
  const then = point.install;
  if (!then?.commit) return;
  const named = namedInstall(ctx);
  if (named !== undefined && named !== then.directory)
    throw mismatch(point.id, `it was made of the install at ${then.directory}`, named);
  if (!fs.existsSync(path.join(then.directory, '.git'))) {
    plan.notices.push(notice('checkout_gone', { path: then.directory }));
    return;
  }
  const tools = openToolbox(ctx, then.directory);
  const now = currentInstall(tools);
  if (!mayChangeInstall(ctx, then.directory)) throw installNotNamed(now);
  const head = await readHead(tools);
  if (!(await resolveCommit(tools, then.commit)))
    throw mismatch(point.id, `that checkout lacks its commit ${then.commit}`, then.directory);

  plan.code = {
    from: head.commit,
    to: then.commit,
    fromVersion: await readVersionAt(tools, head.commit),
    toVersion: (await readVersionAt(tools, then.commit)) ?? then.version,
    branch: then.branch,
  };
  const installed = then.packages && (await listPackages(tools));
  plan.packages =
    installed && then.packages
      ? diffPackages(installed.packages, packagesAfter(ctx, point, plan, installed.packages))
      : [];
  if (!then.packages && then.generation === 'venv') plan.notices.push(notice('no_package_list', {}));
  const edited = await listEndangered(tools, [then.commit]);
  if (edited.length > 0) plan.notices.push(notice('edits_will_be_kept', { files: nameSome(edited) }));
  if (now.generation === 'pm' && then.generation === 'venv') {
    plan.notices.push(notice('generation_crossed', { path: path.join(then.directory, 'venv') }));
  }
}

/** Keeps a provider that the owner has turned on since. One that an update chose goes back with that update. */
async function planProvider(
  ctx: Context,
  point: RestorePoint,
  profile: Profile,
  plan: RollbackPlan,
  runs: readonly Run[],
) {
  const file = { point, profile, name: 'config.yaml' };
  const { now, then } = await readVersions(ctx, file);
  const provider = providerIn(decodeLeniently(now));
  if (!provider || provider === providerIn(decodeLeniently(then))) return;
  const choseIt = ({ code, values }: Notice) => code === 'provider_changed' && values.after === provider;
  const updates = runs.filter((run) => run.kind === 'update' && run.restorePoint === point.id);
  if (updates.some((run) => run.state !== 'done' || run.notices.some(choseIt))) return;
  const subject = { profile: profile.name, provider };
  const canKeep = await readVersions(ctx, { ...file, provider }).then(Boolean, () => false);
  if (canKeep) plan.providers.push(subject);
  plan.notices.push(notice(canKeep ? 'provider_kept' : 'provider_not_kept', subject));
}

export function keptProvider({ providers }: RollbackPlan, profile: string): string | undefined {
  return providers.find((kept) => kept.profile === profile)?.provider;
}

/** The recorded packages. If a provider that stays came with one, nothing is removed: its needs cannot be told apart. */
export function packagesAfter(
  ctx: Context,
  { install }: RestorePoint,
  plan: RollbackPlan,
  installed: Package[],
): Package[] {
  const recorded = install?.packages ?? [];
  const later = installed.filter(({ name }) => !recorded.some((other) => other.name === name));
  const needed = plan.providers.flatMap(({ profile, provider }) =>
    listProviderPackages(provider, resolveProfile(ctx.home, profile), install?.directory ?? ''),
  );
  return later.some(({ name }) => needed.includes(name)) ? [...recorded, ...later] : recorded;
}

async function planFiles(
  ctx: Context,
  point: RestorePoint,
  profile: Profile,
  plan: RollbackPlan,
  memory: boolean,
): Promise<void> {
  const provider = keptProvider(plan, profile.name);
  for (const name of CONFIG_FILES.filter((file) => findStoredFile(point, profile, file))) {
    const { now, then, differs } = await readVersions(ctx, { point, profile, name, provider });
    if (!differs) continue;
    const lines = diffConfigFile(name, decodeLeniently(now), decodeLeniently(then), collectSecrets(ctx.home, ctx.env));
    plan.config.push({ profile: profile.name, file: name, lines });
  }
  for (const name of TARGETS.map(memoryFileName)) {
    const { now, then, differs } = await readVersions(ctx, { point, profile, name });
    if (!differs) continue;
    const [lost, regained] = [countMissing(now, then), countMissing(then, now)];
    plan.memory.push({ profile: profile.name, file: name, restore: memory, lost, regained });
  }
}

/** How many entries of one memory file another lacks. */
export function countMissing(from: Uint8Array, other: Uint8Array): number {
  const kept = new Set(entriesOf(other));
  return entriesOf(from).filter((entry) => !kept.has(entry)).length;
}

function planDatabase(point: RestorePoint, profile: Profile, plan: RollbackPlan, chosen: boolean): void {
  const file = path.join(profile.path, STATE_DB);
  const stored = findStoredFile(point, profile, STATE_DB);
  if (stored?.stamp === writeStamp(file)) return;
  const required = plan.code !== undefined && isTooNew(point, file);
  const subject = { profile: profile.name };
  if (stored && (required || chosen)) plan.databases.push({ ...subject, required });
  if (required) plan.notices.push(notice(stored ? 'database_too_new' : 'database_unavailable', subject));
  else if (chosen && !stored && fs.existsSync(file)) plan.notices.push(notice('no_conversations', subject));
}

function isTooNew({ install }: RestorePoint, database: string): boolean {
  if (!install || (install.configVersion ?? Infinity) >= GATEWAY_RUNTIME_VERSION || !fs.existsSync(database))
    return false;
  // The table still tells after a rollback that was cut off, when the code is the old one already.
  return (
    (readLatestConfigVersion(install.directory) ?? 0) >= GATEWAY_RUNTIME_VERSION ||
    hasTable(database, GATEWAY_RUNTIME_TABLE)
  );
}

function mismatch(id: string, reason: string, directory: string): AppError {
  const message = `Restore point ${id} does not fit ${directory}: ${reason}. Its files can still be restored one by one.`;
  return new AppError('restore_point_mismatch', message, { id, path: directory });
}
