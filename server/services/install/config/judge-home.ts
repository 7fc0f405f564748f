import { configPath, parseConfigText, readConfigText } from '@/server/hermes/config';
import type { Profile } from '@/server/hermes/profiles';
import { askHermes, changedKeys, READ_FILES, type Reading } from '@/server/hermes/updater/own-reading';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError, orNothing } from '@/server/rules/errors';
import { nameSome } from '@/server/rules/install/update';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { without } from '@/server/rules/memory/changes';
import { readConfigKeys } from '@/server/storage/json-columns';
import type { SavedProfile } from '../restore-points/saved-profile';

/** Later updaters change these on purpose, outside a migration: they switch off a plugin that no longer fits. */
const UPDATERS_OWN = /^(memory\.provider$|plugins\.|update\.installs\.)/;

/** What Hermes made of each profile before anything changed, by its name. */
export type Baseline = Map<string, Reading>;

/** To be taken while the install still has the code that the point was made with. */
export async function takeBaseline(tools: Toolbox, profiles: SavedProfile[]): Promise<Baseline> {
  const baseline: Baseline = new Map();
  for (const saved of profiles) {
    const reading = await read(tools, saved, 'then');
    if (typeof reading === 'object') baseline.set(saved.profile.name, reading);
  }
  return baseline;
}

/**
 * Hermes loads each profile again. Throws if it has lost a value or an entry that it had before, unless the
 * migration or the owner changed that. The caller then puts things back.
 */
export async function judgeHome(tools: Toolbox, profiles: SavedProfile[], baseline: Baseline): Promise<Notice[]> {
  const notices: Notice[] = [];
  for (const saved of profiles) {
    const profile = saved.profile.name;
    const now = await read(tools, saved, 'now');
    if (now === undefined) continue;
    const known = baseline.get(profile);
    if (typeof now === 'string') {
      if (known) throw homeAltered(profile, now);
      notices.push(notice('not_judged', { profile, reason: now }));
      continue;
    }
    // A run that was taken up again never saw the old code.
    const before = known ?? (await read(tools, saved, 'then'));
    if (typeof before !== 'object') continue;
    // Whenever Hermes saves, it drops a blank that equals its default. That changes nothing in effect.
    const changed = changedKeys(before.values, now.values).filter((key) => before.inEffect[key] !== now.inEffect[key]);
    const keys = await findUnasked(tools, saved, changed);
    if (keys.length > 0) throw homeAltered(profile, `config.yaml: ${nameSome(keys)}`);
    if (without(now.unloaded, before.unloaded).length > 0) throw homeAltered(profile, 'MEMORY.md, USER.md');
    const count = without(now.blocked, before.blocked).length;
    if (count > 0) notices.push(notice('entries_blocked', { profile, count }));
    tools.log(`${profile}: Hermes loads its config and memory as before`);
  }
  return notices;
}

/** After a rollback there is nothing further to put back, so whatever Hermes cannot load is a warning. */
export async function judgeRollback(tools: Toolbox, profiles: SavedProfile[]): Promise<Notice[]> {
  const notices: Notice[] = [];
  for (const saved of profiles) {
    const profile = saved.profile.name;
    const now = await read(tools, saved, 'now');
    if (now === undefined) continue;
    if (typeof now === 'string') {
      notices.push(notice('not_judged', { profile, reason: now }));
      continue;
    }
    const files = [
      ...(Object.keys(now.values).length === 0 && setsAnything(saved.profile) ? ['config.yaml'] : []),
      ...(now.unloaded.length > 0 ? ['MEMORY.md, USER.md'] : []),
    ];
    if (files.length > 0) notices.push(notice('not_loaded', { profile, files: files.join(', ') }));
    else tools.log(`${profile}: Hermes loads its config and memory`);
  }
  return notices;
}

/** What the migration asks for is learnt by running it once more, on a copy of the old files. */
async function findUnasked(tools: Toolbox, saved: SavedProfile, changed: string[]): Promise<string[]> {
  const { ctx, point, profile } = saved;
  const where = { profilePath: profile.key, createdAt: { gte: new Date(point.createdAt) } };
  const edits = await (await ctx.db()).configBackup.findMany({ where, select: { keys: true } });
  const edited = edits.flatMap(({ keys }) => readConfigKeys(keys));
  const suspects = changed.filter((key) => !UPDATERS_OWN.test(key) && !edited.includes(key));
  if (suspects.length === 0) return [];
  const replay = await read(tools, saved, 'then', true);
  // A migration that fails, or leaves nothing, has asked for nothing.
  if (typeof replay !== 'object' || Object.keys(replay.migrated ?? {}).length === 0) return suspects;
  return without(suspects, changedKeys(replay.values, replay.migrated ?? {}));
}

async function read(tools: Toolbox, saved: SavedProfile, when: 'then' | 'now', migrate?: boolean) {
  const files: Record<string, Buffer> = {};
  for (const name of READ_FILES) files[name] = (await saved.versions(name))[when];
  return askHermes(tools, files, migrate);
}

function setsAnything(profile: Profile): boolean {
  const data = orNothing(() => parseConfigText(readConfigText(configPath(profile)), ''));
  return !data || Object.values(data).some((value) => value !== null);
}

function homeAltered(profile: string, reason: string): AppError {
  const message = `Hermes no longer loads the profile ${profile} as it did, and no migration asked for that (${reason}).`;
  return new AppError('home_altered', message, { profile, reason });
}
