import { readMemorySettings, type MemorySettings } from '@/server/hermes/memory-settings';
import { activeProfileName, listProfiles } from '@/server/hermes/profiles';
import { toProblem } from '@/server/rules/errors';
import { hasPaddedSeparator } from '@/server/rules/memory/split';
import { TARGETS, type Target } from '@/server/rules/targets';
import type { Context } from '../context';
import { listChanges } from '../memory/history/list-history';
import type { RevisionView } from '../memory/history/schemas';
import { readMemory } from '../memory/read-memory';
import type { Overview, StoreSummary } from './schemas';

const LATEST_CHANGES = 8;

/** Every profile's two meters and the latest changes. One unreadable file hides nothing else. */
export async function readOverview(ctx: Context): Promise<Overview> {
  const activeName = activeProfileName(ctx.home);
  const profiles = listProfiles(ctx.home).map((profile) => {
    const { name, path } = profile;
    const settings = readMemorySettings(profile, ctx.env);
    const stores = TARGETS.map((target) => summarizeStore(ctx, name, target, settings));
    return { name, path, active: name === activeName, stores, configProblem: settings.problem };
  });
  const missingProfile = profiles.some(({ active }) => active) ? undefined : activeName;
  try {
    return { profiles, missingProfile, changes: await latestChanges(ctx) };
  } catch (error) {
    return { profiles, missingProfile, changes: [], historyProblem: toProblem(error) };
  }
}

function summarizeStore(ctx: Context, profile: string, target: Target, settings: MemorySettings): StoreSummary {
  try {
    const { entries, used, limit, enabled, problem } = readMemory(ctx, { profile, target });
    const blocked = entries.filter((entry) => entry.blockedBy.length > 0).length;
    const padded = entries.some(({ text }) => hasPaddedSeparator(text));
    return { target, enabled, limit, used, entryChars: entries.map((entry) => entry.chars), blocked, padded, problem };
  } catch (error) {
    return { target, ...settings.stores[target], entryChars: [], blocked: 0, padded: false, problem: toProblem(error) };
  }
}

function latestChanges(ctx: Context): Promise<RevisionView[]> {
  const keys = listProfiles(ctx.home).map(({ key }) => key);
  return listChanges(ctx, { profilePath: { in: keys }, sequence: { gt: 1 } }, LATEST_CHANGES);
}
