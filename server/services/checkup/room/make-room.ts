import { randomUUID } from 'node:crypto';
import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { assertCanCreateSkill, listSkills, renderSkill, skillPath, type NewSkill } from '@/server/hermes/skills';
import { roomOperations } from '@/server/rules/checkup/batch';
import { AppError, fromProblem } from '@/server/rules/errors';
import { applyBatch } from '@/server/rules/memory/batch';
import { diffEntries } from '@/server/rules/memory/changes';
import { countUsed } from '@/server/rules/memory/entries';
import { groupDigits } from '@/server/rules/text';
import { loadErasures, redact } from '@/server/storage/erasures';
import type { Context } from '../../context';
import { performAction } from '../../memory/actions/perform-action';
import type { Store } from '../../memory/history/revisions';
import { takeIn } from '../../memory/transfer/transfer-entries';
import type { StoreState } from '../../memory/write-store';
import { holdInProvider } from '../../providers/move-to-provider';
import { ROOM_EFFECT } from '../../skills/batch-skills';
import type { RoomInput, RoomResult } from './schemas';

/** Applies the chosen proposals and the write that did not fit as one action. */
export async function makeRoom(ctx: Context, input: RoomInput): Promise<RoomResult> {
  const { target } = input;
  const profile = resolveProfile(ctx.home, input.profile);
  const settings = readMemorySettings(profile, ctx.env);
  if (settings.problem) throw fromProblem(settings.problem);
  const limitBefore = settings.stores[target].limit;
  const leaving = [...input.skills.map(({ entry }) => entry), ...input.toProvider, ...input.move, ...input.remove];
  const operations = roomOperations({ ...input, leaving });
  assertSound(input, leaving, limitBefore);
  const release = readRelease(ctx);
  const apply = (before: string[], limit: number) => ({
    before,
    ...applyBatch(before, { target, operations, batch: true }, { limit, release, role: 'owner' }),
  });
  apply(readEntries(profile, target), input.limit ?? limitBefore);
  const skills = prepareSkills(ctx, profile, input);

  if (input.toProvider.length > 0) await holdInProvider(ctx, { ...input, entries: input.toProvider });

  const database = await ctx.db();
  const erasures = await loadErasures(database);
  const recorded = JSON.stringify(skills.map(({ name, content }) => ({ name, content: redact(content, erasures) })));
  const limits = input.limit === undefined ? {} : { limitBefore, limitAfter: input.limit };
  const reference = `room:${randomUUID()}`;
  const data = { profilePath: profile.key, target, reference, skills: recorded, ...limits, createdAt: ctx.now() };
  // It starts out switched off.
  const { id } = await database.roomBatch.create({ data: { ...data, undoneAt: data.createdAt } });
  const otherStore: Store = { profile, target: target === 'memory' ? 'user' : 'memory' };
  const [{ outcome, limit, revision }] = await performAction(ctx, {
    profile,
    cause: 'make_room',
    stores: [
      { profile, target, alwaysRecord: true, change: (state: StoreState) => apply(state.entries(), state.limit) },
      ...(input.move.length > 0 ? [takeIn(otherStore, input.move, true)] : []),
    ],
    switches: [{ kind: ROOM_EFFECT, subject: id, on: true }],
  });
  const changes = diffEntries(outcome.before, outcome.entries);
  const created = skills.map((skill) => ({ name: skill.name, path: skillPath(profile, skill) }));
  return { id, target, revision, changes, used: countUsed(outcome.entries), limit, skills: created };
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
