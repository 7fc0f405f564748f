import { readMemoryBytes } from '@/server/hermes/memory-file';
import { listProfiles, type Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import type { Target } from '@/server/rules/targets';
import type { Database } from '@/server/storage/database';
import type { Revision } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { entriesOf } from './content';

export interface Store {
  profile: Profile;
  target: Target;
}

/** A revision without its content. */
export type Step = Pick<Revision, keyof typeof STEP>;

/** Writes of one action to one store, with nothing between them. */
export interface Run {
  steps: Step[];
  before: Revision;
  after: Revision;
}

/** The cause of half an action that was taken back, and of the write that took it back. Together they are nothing. */
export const INTERRUPTED = 'interrupted';
export const SHOWN = { tempFile: null, cause: { not: INTERRUPTED } };
export const STEP = { id: true, profilePath: true, target: true, sequence: true, undoneBy: true } as const;

export function findProfileOf(ctx: Context, profileKey: string): Profile | undefined {
  return listProfiles(ctx.home).find(({ key }) => key === profileKey);
}

export function findStore(ctx: Context, { profilePath, target }: Step): Store | undefined {
  const profile = findProfileOf(ctx, profilePath);
  return profile && { profile, target: target as Target };
}

export function requireStore(ctx: Context, step: Step): Store {
  const store = findStore(ctx, step);
  if (store) return store;
  const message =
    'This change also wrote to a profile that is gone, so it cannot be undone whole. Restore a state instead.';
  throw new AppError('undo_profile_gone', message);
}

/** What the file holds now, read as history would show it. */
export function liveEntries({ profile, target }: Store): string[] {
  return entriesOf(readMemoryBytes(profile, target));
}

export function storeKey({ profilePath, target }: Step): string {
  return `${target}:${profilePath}`;
}

export async function loadRevision(database: Database, profile: Profile, id: number): Promise<Revision> {
  const revision = await database.revision.findFirst({ where: { id, profilePath: profile.key, ...SHOWN } });
  if (revision) return revision;
  throw new AppError('revision_not_found', `Profile '${profile.name}' has no revision ${id}.`, { id });
}

export function loadPrevious(database: Database, { profilePath, target, sequence }: Step): Promise<Revision | null> {
  return database.revision.findUnique({
    where: { profilePath_target_sequence: { profilePath, target, sequence: sequence - 1 } },
  });
}

export function listSteps(database: Database, where: { action: string } | { id: number }): Promise<Step[]> {
  return database.revision.findMany({ where: { ...where, ...SHOWN }, orderBy: { id: 'asc' }, select: STEP });
}

/** Oldest first. A store's first state has nothing before it, and makes no run. */
export async function loadRuns(database: Database, steps: readonly Step[]): Promise<Run[]> {
  const spans: { first: Step; last: Step; steps: Step[] }[] = [];
  for (const step of steps) {
    const span = spans.findLast(({ last }) => storeKey(last) === storeKey(step));
    if (span?.last.sequence === step.sequence - 1) span.steps.push((span.last = step));
    else spans.push({ first: step, last: step, steps: [step] });
  }
  const runs: Run[] = [];
  for (const span of spans) {
    const before = await loadPrevious(database, span.first);
    const after = await database.revision.findUnique({ where: { id: span.last.id } });
    if (before && after) runs.push({ steps: span.steps, before, after });
  }
  return runs;
}

/** The steps that are in force: never undone, or undone by an undo that was itself undone, and so on. */
export async function filterStanding(database: Database, steps: readonly Step[]): Promise<Step[]> {
  const known = new Map<number, boolean>();
  async function stands({ undoneBy: id }: Step): Promise<boolean> {
    if (id === null) return true;
    if (!known.has(id)) {
      const [undo] = await listSteps(database, { id });
      known.set(id, !undo || !(await stands(undo)));
    }
    return known.get(id) ?? true;
  }
  const standing: Step[] = [];
  for (const step of steps) if (await stands(step)) standing.push(step);
  return standing;
}
