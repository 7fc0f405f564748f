import fs from 'node:fs';
import path from 'node:path';
import { hasTable, writeStamp } from '@/server/hermes/database-files';
import { listGateways } from '@/server/hermes/gateway';
import { memoryFileName, STATE_DB } from '@/server/hermes/home-files';
import { assertMayChange, namedInstall } from '@/server/hermes/install';
import { providerIn } from '@/server/hermes/keep-provider';
import { resolveProfile } from '@/server/hermes/profiles';
import { collectSecrets } from '@/server/hermes/secrets';
import { listEndangered } from '@/server/hermes/updater/checkout';
import { diffConfigFile } from '@/server/hermes/updater/config-diff';
import { readLatestConfigVersion } from '@/server/hermes/updater/defaults';
import { diffPackages, listPackages, listProviderPackages, type Package } from '@/server/hermes/updater/packages';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError } from '@/server/rules/errors';
import { nameSome } from '@/server/rules/install/update';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { TARGETS } from '@/server/rules/targets';
import { findStoredFile, shelfOf, type RestorePoint } from '@/server/storage/restore-points';
import type { Context } from '../../context';
import { entriesOf } from '../../memory/history/content';
import { healthOf, pairProfiles } from '../restore-points/list-points';
import { SavedProfile, savedProfiles } from '../restore-points/saved-profile';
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
  const shelf = shelfOf(ctx);
  const point = shelf.read(id);
  for (const { name, files } of point.profiles)
    for (const file of files) await shelf.verifiedPath(id, { ...file, profile: name });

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
  for (const saved of savedProfiles(ctx, point)) await planProvider(saved, plan, runs);
  await planCode(ctx, point, plan);
  for (const { stored, profile } of pairs) {
    if (!profile) {
      plan.notices.push(notice('profile_gone', { profile: stored.name }));
      continue;
    }
    const saved = new SavedProfile(ctx, point, profile);
    await planFiles(saved, plan, input.memory);
    planDatabase(saved, plan, input.conversations);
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
  const tools = new Toolbox(ctx, then.directory);
  const now = tools.install();
  assertMayChange(now);
  const head = await tools.git.head();
  if (!(await tools.git.resolve(then.commit)))
    throw mismatch(point.id, `that checkout lacks its commit ${then.commit}`, then.directory);

  plan.code = {
    from: head.commit,
    to: then.commit,
    fromVersion: await tools.git.versionAt(head.commit),
    toVersion: (await tools.git.versionAt(then.commit)) ?? then.version,
    branch: then.branch,
  };
  const installed = then.packages && (await listPackages(tools));
  if (installed) plan.packages = diffPackages(installed.packages, packagesAfter(ctx, point, plan, installed.packages));
  if (!then.packages && then.generation === 'venv') plan.notices.push(notice('no_package_list', {}));
  const edited = await listEndangered(tools.git, [then.commit]);
  if (edited.length > 0) plan.notices.push(notice('edits_will_be_kept', { files: nameSome(edited) }));
  if (now.generation === 'pm' && then.generation === 'venv') {
    plan.notices.push(notice('generation_crossed', { path: path.join(then.directory, 'venv') }));
  }
}

/** Keeps a provider that the owner has turned on since. One that an update chose goes back with that update. */
async function planProvider(saved: SavedProfile, plan: RollbackPlan, runs: readonly Run[]): Promise<void> {
  const { now, then } = await saved.versions('config.yaml');
  const provider = providerIn(decodeLeniently(now));
  if (!provider || provider === providerIn(decodeLeniently(then))) return;
  const choseIt = ({ code, values }: Notice) => code === 'provider_changed' && values.after === provider;
  const updates = runs.filter((run) => run.kind === 'update' && run.restorePoint === plan.restorePoint);
  if (updates.some((run) => run.state !== 'done' || run.notices.some(choseIt))) return;
  const subject = { profile: saved.profile.name, provider };
  const canKeep = await saved.versions('config.yaml', provider).then(Boolean, () => false);
  if (canKeep) plan.providers.push(subject);
  plan.notices.push(notice(canKeep ? 'provider_kept' : 'provider_not_kept', subject));
}

export function keptProvider({ providers }: RollbackPlan, profile: string): string | undefined {
  return providers.find((kept) => kept.profile === profile)?.provider;
}

/** The recorded packages. If a provider that stays came with one, nothing is removed: its needs cannot be told apart. */
export function packagesAfter(ctx: Context, { install }: RestorePoint, plan: RollbackPlan, installed: Package[]) {
  const recorded = install?.packages ?? [];
  const later = installed.filter(({ name }) => !recorded.some((other) => other.name === name));
  const needed = plan.providers.flatMap(({ profile, provider }) =>
    listProviderPackages(provider, resolveProfile(ctx.home, profile), install?.directory ?? ''),
  );
  return later.some(({ name }) => needed.includes(name)) ? [...recorded, ...later] : recorded;
}

async function planFiles(saved: SavedProfile, plan: RollbackPlan, memory: boolean): Promise<void> {
  const { ctx, profile } = saved;
  const provider = keptProvider(plan, profile.name);
  for (const name of CONFIG_FILES.filter((file) => saved.find(file))) {
    const { now, then, differs } = await saved.versions(name, provider);
    if (!differs) continue;
    const lines = diffConfigFile(name, decodeLeniently(now), decodeLeniently(then), collectSecrets(ctx.home, ctx.env));
    plan.config.push({ profile: profile.name, file: name, lines });
  }
  for (const name of TARGETS.map(memoryFileName)) {
    const { now, then, differs } = await saved.versions(name);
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

function planDatabase({ point, profile }: SavedProfile, plan: RollbackPlan, chosen: boolean): void {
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
