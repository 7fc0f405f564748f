import { assertCanRestore, isInQueue, restoreRecord, withdrawRecord } from '@/server/hermes/pending-claims';
import { inQueue } from '@/server/hermes/pending-queue';
import type { Subsystem } from '@/server/hermes/pending-record';
import {
  assertCanCreateSkill,
  createSkill,
  isSkillUnchanged,
  listSkills,
  removeSkillIfUnchanged,
  skillPath,
} from '@/server/hermes/skills';
import { AppError } from '@/server/rules/errors';
import { skillChanged } from '@/server/rules/skills/faults';
import { ERASED_MARK } from '@/server/storage/erasures';
import type { PendingDecision } from '@/server/storage/generated/client';
import { sha256 } from '@/server/system/hash';
import { isTaken } from '@/server/system/read-file';
import type { Context } from '../context';
import type { SideEffect } from '../feature';
import type { Switch } from '../memory/actions/side-effects';
import { findProfileOf } from '../memory/history/revisions';
import { loadApprovalSwitch } from '../skills/approvals';
import { holdDecisions } from './decide';
import { keptRecord, skillToCreate } from './record-view';

/** The record, if it can go back into the queue. With a blank in it, approving it again would save the blank. */
export function wholeRecord({ record, hash }: PendingDecision): Uint8Array | undefined {
  if (!record) return undefined;
  return Buffer.from(record).includes(ERASED_MARK) && sha256(record) !== hash ? undefined : record;
}

/** What a decision does outside the memory files: it takes a record out of the queue, and may change skills. */
export async function loadDecisionEffect(
  ctx: Context,
  id: number,
  together: readonly Switch[],
): Promise<SideEffect | undefined> {
  const database = await ctx.db();
  const load = () => database.pendingDecision.findUnique({ where: { id } });
  const logged = await load();
  const profile = logged && findProfileOf(ctx, logged.profilePath);
  if (!logged || !profile) return undefined;
  const decision = logged.settled ? logged : await holdDecisions(ctx, profile, load);
  if (!decision?.settled) return undefined;

  const bytes = wholeRecord(decision);
  const kept = bytes && { id: decision.recordId, subsystem: decision.subsystem as Subsystem, bytes };
  const changesSkills = decision.outcome === 'approved' && decision.subsystem === 'skills';
  const files = changesSkills ? await loadApprovalSwitch(ctx, profile, together) : undefined;
  // Earlier releases approved only a new skill, and recorded no change for it.
  const skill = files && !files.decisions.includes(id) ? skillToCreate(keptRecord(decision).proposal) : undefined;
  const hasSkill = () => skill !== undefined && isTaken(skillPath(profile, skill));
  return {
    isOn: decision.undoneAt === null,
    holds: [],
    check(on) {
      if (on && kept && !isInQueue(profile, kept)) {
        const message = `Record ${kept.id} has been decided or changed since, so this cannot be done again.`;
        throw new AppError('pending_changed', message, { id: kept.id });
      }
      if (on && kept && skill) assertCanCreateSkill(profile, skill, listSkills(profile, ctx.env));
      if (!on && kept) assertCanRestore(profile, kept);
      if (!on && skill && hasSkill() && !isSkillUnchanged(profile, skill)) throw skillChanged(skill.name);
      files?.check(on);
    },
    async create() {
      if (kept && skill) createSkill(profile, ctx.env, skill);
      await files?.run(true);
    },
    async finish(on) {
      await files?.run(on);
      if (kept) await inQueue(profile, kept.subsystem, () => (on ? withdrawRecord : restoreRecord)(profile, kept));
      if (!on && skill) removeSkillIfUnchanged(profile, skill);
      await database.pendingDecision.updateMany({ where: { id }, data: { undoneAt: on ? null : ctx.now() } });
    },
  };
}
