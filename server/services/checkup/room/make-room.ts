import { randomUUID } from 'node:crypto';
import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import {
  assertCanCreateSkill,
  createSkill,
  listSkills,
  renderSkill,
  type NewSkill,
  type Skill,
} from '@/server/hermes/skills';
import { roomOperations } from '@/server/rules/checkup/batch';
import { AppError, fromProblem } from '@/server/rules/errors';
import { applyBatch } from '@/server/rules/memory/batch';
import { diffEntries } from '@/server/rules/memory/changes';
import { countUsed } from '@/server/rules/memory/entries';
import { groupDigits } from '@/server/rules/text';
import { loadErasures, redact } from '@/server/storage/erasures';
import type { Context } from '../../context';
import { findLandedRevision } from '../../memory/history/observe-store';
import { writeStore } from '../../memory/write-store';
import { holdInProvider } from '../../providers/move-to-provider';
import { announceChange } from '../../watcher';
import type { RoomInput, RoomResult } from './schemas';
import { setLimit, takeBack } from './side-effects';

/**
 * Applies the chosen proposals and the write that did not fit as one change.
 * Every copy is made before the file is written, so a crash can leave an entry in two places, but never in none.
 */
export async function makeRoom(ctx: Context, input: RoomInput): Promise<RoomResult> {
  const { target } = input;
  const profile = resolveProfile(ctx.home, input.profile);
  const settings = readMemorySettings(profile, ctx.env);
  if (settings.problem) throw fromProblem(settings.problem);
  const limitBefore = settings.stores[target].limit;
  const leaving = [...input.skills.map(({ entry }) => entry), ...input.toProvider, ...input.remove];
  const operations = roomOperations({ ...input, leaving });
  assertSound(input, leaving, limitBefore);
  const release = readRelease(ctx);
  const apply = (before: string[], limit: number) => ({
    before,
    ...applyBatch(before, { target, operations, batch: true }, { limit, release, role: 'owner' }),
  });
  apply(readEntries(profile, target), input.limit ?? limitBefore);
  const skills = prepareSkills(ctx, profile, input);

  if (input.toProvider.length > 0) {
    await holdInProvider(ctx, { profile: profile.name, target, entries: input.toProvider });
    announceChange(ctx, 'providers');
  }

  const database = await ctx.db();
  const erasures = await loadErasures(database);
  const record = (made: NewSkill[]) =>
    JSON.stringify(made.map(({ name, content }) => ({ name, content: redact(content, erasures) })));
  const limits = input.limit === undefined ? {} : { limitBefore, limitAfter: input.limit };
  const reference = `room:${randomUUID()}`;
  const batch = await database.roomBatch.create({
    data: { profilePath: profile.key, target, reference, skills: record(skills), ...limits, createdAt: ctx.now() },
  });
  const created: Skill[] = [];
  try {
    for (const skill of skills) created.push(createSkill(profile, ctx.env, skill));
    if (input.limit !== undefined) await setLimit(ctx, profile, target, input.limit);
    const { outcome, limit, revision } = await writeStore(ctx, {
      profile,
      target,
      cause: 'make_room',
      reference,
      change: (state) => apply(state.entries(), state.limit),
    });
    const changes = diffEntries(outcome.before, outcome.entries);
    return { id: batch.id, target, revision, changes, used: countUsed(outcome.entries), limit, skills: created };
  } catch (error) {
    // When it cannot be told whether the write landed, the skills stay.
    const landed = await findLandedRevision(ctx, profile, target, reference).catch(() => true);
    if (landed) throw error;
    await takeBack(ctx, profile, { ...batch, skills: JSON.stringify(skills.slice(0, created.length)) });
    await database.roomBatch.deleteMany({ where: { id: batch.id } });
    throw error;
  }
}

function assertSound({ merges, operations, limit }: RoomInput, leaving: string[], limitBefore: number): void {
  const touched = [...leaving, ...merges.flatMap(({ entries }) => entries)];
  if (touched.length + operations.length === 0 && limit === undefined) {
    throw new AppError('invalid_input', 'Nothing was chosen. Name a merge, a move, a removal or a higher limit.');
  }
  if (new Set(touched).size < touched.length) {
    throw new AppError('invalid_input', 'One entry is in two of the chosen changes. Keep only one of them.');
  }
  if (limit !== undefined && limit <= limitBefore) {
    throw new AppError('invalid_input', `The new limit must be above the present ${groupDigits(limitBefore)}.`);
  }
}

function prepareSkills(ctx: Context, profile: Profile, input: RoomInput): NewSkill[] {
  const existing = input.skills.length > 0 ? listSkills(profile, ctx.env) : [];
  const skills = input.skills.map(({ name, description, entry }) => ({
    name,
    content: renderSkill({ name, description, body: entry }),
  }));
  for (const skill of skills) assertCanCreateSkill(profile, skill, existing);
  if (new Set(skills.map(({ name }) => name)).size < skills.length) {
    throw new AppError('invalid_input', 'Two of the new skills have the same name. Rename one.');
  }
  return skills;
}
