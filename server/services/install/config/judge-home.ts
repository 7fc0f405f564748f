import { configPath, parseConfigText, readConfigText } from '@/server/hermes/config';
import type { Profile } from '@/server/hermes/profiles';
import { askHermes, changedKeys, READ_FILES, type Reading } from '@/server/hermes/updater/own-reading';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError } from '@/server/rules/errors';
import { nameSome } from '@/server/rules/install/update';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { without } from '@/server/rules/memory/changes';
import { readConfigKeys } from '@/server/storage/json-columns';
import type { RestorePoint } from '@/server/storage/restore-points';
import type { Context } from '../../context';
import { pairProfiles } from '../restore-points/point-profiles';
import { readVersions } from '../restore-points/put-back';

/** Later updaters change these on purpose, outside a migration: they switch off a plugin that no longer fits. */
const UPDATERS_OWN = /^(memory\.provider$|plugins\.|update\.installs\.)/;

/** A restore point, and what Hermes made of each profile in it before anything changed. */
export interface Baseline {
  point: RestorePoint;
  readings: Map<string, Reading>;
}

interface Subject {
  ctx: Context;
  tools: Toolbox;
  point: RestorePoint;
  profile: Profile;
}

/** To be taken while the install still has the code that the point was made with. */
export async function takeBaseline(
  ctx: Context,
  tools: Toolbox,
  point: RestorePoint,
  profiles = profilesIn(ctx, point),
): Promise<Baseline> {
  const readings = new Map<string, Reading>();
  for (const profile of profiles) {
    const reading = await read({ ctx, tools, point, profile }, 'then');
    if (typeof reading === 'object') readings.set(profile.name, reading);
  }
  return { point, readings };
}

/**
 * Hermes loads each profile again. Throws if it has lost a value or an entry that it had before, unless the
 * migration or the owner changed that. The caller then puts things back.
 */
export async function judgeHome(
  ctx: Context,
  tools: Toolbox,
  { point, readings }: Baseline,
  profiles = profilesIn(ctx, point),
): Promise<Notice[]> {
  const notices: Notice[] = [];
  for (const profile of profiles) {
    const subject = { ctx, tools, point, profile };
    const now = await read(subject, 'now');
    if (now === undefined) continue;
    const known = readings.get(profile.name);
    if (typeof now === 'string') {
      if (known) throw homeAltered(profile, now);
      notices.push(notice('not_judged', { profile: profile.name, reason: now }));
      continue;
    }
    // A run that was taken up again never saw the old code.
    const before = known ?? (await read(subject, 'then'));
    if (typeof before !== 'object') continue;
    // Whenever Hermes saves, it drops a blank that equals its default. That changes nothing in effect.
    const changed = changedKeys(before.values, now.values).filter((key) => before.inEffect[key] !== now.inEffect[key]);
    const keys = await findUnasked(subject, changed);
    if (keys.length > 0) throw homeAltered(profile, `config.yaml: ${nameSome(keys)}`);
    if (without(now.unloaded, before.unloaded).length > 0) throw homeAltered(profile, 'MEMORY.md, USER.md');
    const count = without(now.blocked, before.blocked).length;
    if (count > 0) notices.push(notice('entries_blocked', { profile: profile.name, count }));
    tools.onLine?.(`${profile.name}: Hermes loads its config and memory as before`);
  }
  return notices;
}

/** After a rollback there is nothing further to put back, so whatever Hermes cannot load is a warning. */
export async function judgeRollback(ctx: Context, tools: Toolbox, point: RestorePoint): Promise<Notice[]> {
  const notices: Notice[] = [];
  for (const profile of profilesIn(ctx, point)) {
    const now = await read({ ctx, tools, point, profile }, 'now');
    if (now === undefined) continue;
    if (typeof now === 'string') {
      notices.push(notice('not_judged', { profile: profile.name, reason: now }));
      continue;
    }
    const files = [
      ...(Object.keys(now.values).length === 0 && setsAnything(profile) ? ['config.yaml'] : []),
      ...(now.unloaded.length > 0 ? ['MEMORY.md, USER.md'] : []),
    ];
    if (files.length > 0) notices.push(notice('not_loaded', { profile: profile.name, files: files.join(', ') }));
    else tools.onLine?.(`${profile.name}: Hermes loads its config and memory`);
  }
  return notices;
}

/** What the migration asks for is learnt by running it once more, on a copy of the old files. */
async function findUnasked(subject: Subject, changed: string[]): Promise<string[]> {
  const { ctx, point, profile } = subject;
  const edits = await (
    await ctx.db()
  ).configBackup.findMany({
    where: { profilePath: profile.key, createdAt: { gte: new Date(point.createdAt) } },
    select: { keys: true },
  });
  const edited = edits.flatMap(({ keys }) => readConfigKeys(keys));
  const suspects = changed.filter((key) => !UPDATERS_OWN.test(key) && !edited.includes(key));
  if (suspects.length === 0) return [];
  const replay = await read(subject, 'then', true);
  // A migration that fails, or leaves nothing, has asked for nothing.
  if (typeof replay !== 'object' || Object.keys(replay.migrated ?? {}).length === 0) return suspects;
  return without(suspects, changedKeys(replay.values, replay.migrated ?? {}));
}

async function read({ ctx, tools, point, profile }: Subject, when: 'then' | 'now', migrate?: boolean) {
  const files: Record<string, Uint8Array> = {};
  for (const name of READ_FILES) files[name] = (await readVersions(ctx, { point, profile, name }))[when];
  return askHermes(tools, files, migrate);
}

function profilesIn(ctx: Context, point: RestorePoint): Profile[] {
  return pairProfiles(ctx, point).flatMap(({ profile }) => profile ?? []);
}

function setsAnything(profile: Profile): boolean {
  try {
    return Object.values(parseConfigText(readConfigText(configPath(profile)), '')).some((value) => value !== null);
  } catch {
    return true;
  }
}

function homeAltered({ name }: Profile, reason: string): AppError {
  const message = `Hermes no longer loads the profile ${name} as it did, and no migration asked for that (${reason}).`;
  return new AppError('home_altered', message, { profile: name, reason });
}
