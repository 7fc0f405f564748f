import { readMemorySettings } from '@/server/hermes/memory-settings';
import { SUBSYSTEMS } from '@/server/hermes/pending-record';
import { resolveProfile } from '@/server/hermes/profiles';
import { countUsed } from '@/server/rules/memory/entries';
import { TARGETS, type Target } from '@/server/rules/targets';
import type { Database } from '@/server/storage/database';
import type { Revision } from '@/server/storage/generated/client';
import type { Context } from '../context';
import { entriesOf } from '../memory/history/content';
import { changesOf } from '../memory/history/describe-change';
import { observeProfile } from '../memory/history/observe-store';
import { loadRuns, SHOWN, STEP } from '../memory/history/revisions';
import { refreshQueue } from '../pending/refresh-queue';
import { observeSkills } from '../skills/observe-skills';
import type { Learning, LearningInput } from './schemas';

type Point = Learning['stores'][number]['points'][number];
type Write = Pick<Revision, 'id' | 'createdAt' | 'actorKind' | 'cause'>;

const DAY_MS = 86_400_000;
const MAX_POINTS = 120;
const MAX_WRITES = 200;

/** How full each store has been, and what others than the owner have changed lately. */
export async function readLearning(ctx: Context, input: LearningInput): Promise<Learning> {
  const profile = resolveProfile(ctx.home, input.profile);
  await observeProfile(ctx, profile);
  // Skills that cannot be looked at just now must not hide memory. Their own history gives the cause.
  await observeSkills(ctx, profile).catch(() => undefined);
  const database = await ctx.db();
  const now = ctx.now();
  const from = new Date(now.getTime() - input.days * DAY_MS);
  const since = input.since === undefined ? from : new Date(input.since);
  const limits = readMemorySettings(profile, ctx.env).stores;
  const stores: Learning['stores'] = [];
  for (const target of TARGETS) {
    stores.push({ target, limit: limits[target].limit, points: await listPoints(database, profile.key, target, from) });
  }
  const news = await listNews(database, profile.key, since);
  const waiting = SUBSYSTEMS.flatMap((subsystem) => Object.values(refreshQueue(ctx, profile, subsystem)).flat()).length;
  return { from: from.toISOString(), to: now.toISOString(), stores, since: since.toISOString(), ...news, waiting };
}

async function listPoints(database: Database, profilePath: string, target: Target, from: Date): Promise<Point[]> {
  const where = { profilePath, target, ...SHOWN };
  const select = { id: true, createdAt: true, actorKind: true, cause: true } as const;
  const carried = await database.revision.findFirst({
    where: { ...where, createdAt: { lt: from } },
    orderBy: { sequence: 'desc' },
    select,
  });
  const writes = await database.revision.findMany({
    where: { ...where, createdAt: { gte: from } },
    orderBy: { sequence: 'asc' },
    select,
  });
  const points: Point[] = [];
  for (const write of [...(carried ? [carried] : []), ...thinOut(writes)]) {
    const row = await database.revision.findUnique({ where: { id: write.id }, select: { content: true } });
    if (!row) continue;
    const used = countUsed(entriesOf(row.content));
    points.push({ id: write.id, at: write.createdAt.toISOString(), used, writer: writerOf(write) });
  }
  return points;
}

/** Of too many, each writer's last in every stretch, so that a rare writer is not drowned by a busy one. */
function thinOut(writes: readonly Write[]): Write[] {
  const stretch = Math.ceil(writes.length / MAX_POINTS);
  const kept = new Set(
    new Map(writes.map((write, index) => [`${Math.floor(index / stretch)} ${writerOf(write)}`, write])).values(),
  );
  return writes.filter((write) => kept.has(write));
}

function writerOf({ actorKind, cause }: Write): Point['writer'] {
  if (cause === 'baseline' || cause === 'approval') return cause;
  return actorKind === 'owner' || actorKind === 'agent' ? actorKind : 'outside';
}

async function listNews(database: Database, profilePath: string, since: Date) {
  const where = { profilePath, createdAt: { gt: since }, actorKind: { not: 'owner' } };
  const steps = await database.revision.findMany({
    where: { ...where, ...SHOWN },
    orderBy: { id: 'desc' },
    take: MAX_WRITES + 1,
    select: STEP,
  });
  const changes: Learning['added'] = [];
  for (const step of steps.slice(0, MAX_WRITES)) {
    const place = { revision: step.id, target: step.target as Target };
    changes.push(...(await loadRuns(database, [step])).flatMap(changesOf).map((change) => ({ ...place, ...change })));
  }
  const skills = await database.skillFileChange.groupBy({
    by: 'skill',
    where: { change: { ...where, cause: 'outside' } },
  });
  return {
    added: changes.filter(({ before }) => before === undefined),
    rewritten: changes.filter(({ before, after }) => before !== undefined && after !== undefined),
    removed: changes.filter(({ after }) => after === undefined),
    truncated: steps.length > MAX_WRITES,
    skills: skills.map(({ skill }) => skill).sort(),
  };
}
