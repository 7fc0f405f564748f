import path from 'node:path';
import { readConfig } from '@/server/hermes/config';
import { asFlag } from '@/server/hermes/memory-settings';
import type { SkillWrite } from '@/server/hermes/pending-record';
import type { Profile } from '@/server/hermes/profiles';
import { pathOf, type FileEdit } from '@/server/hermes/skill-files';
import { listSkills, skillRoots } from '@/server/hermes/skills';
import { AppError, newProblem, orNothing, toProblem, type Problem } from '@/server/rules/errors';
import { staleSkill } from '@/server/rules/skills/faults';
import type { Environment } from '@/server/system/environment';
import { sha256 } from '@/server/system/hash';
import { describeEdit } from './describe-edits';
import { Plan, type Library } from './plan-writes';
import type { FileDiff, SkillDraft, SkillEdit } from './schemas';

export interface StagedWrites {
  id: string;
  createdAt: number;
  writes: readonly SkillWrite[];
}

/** What staged writes would do to the skills as they are now. */
export interface SkillReview {
  status: 'ready' | 'stale' | 'blocked' | 'unsupported' | 'invalid';
  reason?: Problem;
  warnings: { code: 'overwrites_newer'; message: string; dropped: string[] }[];
  files: FileDiff[];
  /** What a patch had to be forgiven. */
  forgiven: Plan['inexact'][number]['match'][];
  edits: FileEdit[];
}

const STATUSES = { skill_invalid: 'invalid', skill_stale: 'stale', skill_exists: 'stale' } as const;

/** Judges staged writes against one reading of a profile's skills. */
export class SkillReviewer {
  private readonly library: Library;
  private readonly isGuarded: boolean;
  /** The files as they would be after the writes that `reviewNext` has seen. */
  private readonly queued: Plan;
  private readonly lastToChange = new Map<string, string>();

  constructor(profile: Profile, env: Environment) {
    this.library = { profile, skills: listSkills(profile, env), rootForNew: skillRoots(profile, env).forNew };
    this.isGuarded = asFlag(readConfig(profile, env).get('skills.guard_agent_created'), false);
    this.queued = new Plan(this.library, Infinity);
  }

  get skills(): Library['skills'] {
    return this.library.skills;
  }

  review(staged: StagedWrites, { acceptGuess = false } = {}): SkillReview {
    return this.judge(staged, new Plan(this.library, staged.createdAt), acceptGuess);
  }

  /** For a queue, oldest first: a write that needs an older one to be approved first says so. */
  reviewNext(staged: StagedWrites): SkillReview {
    const alone = new Plan(this.library, staged.createdAt);
    const review = this.judge(staged, alone);
    const names = staged.writes.flatMap(({ name, absorbedInto = name }) => [name, absorbedInto]);
    const earlier = names.map((name) => this.lastToChange.get(path.basename(name))).find(Boolean);
    const plan = earlier ? new Plan(this.library, Infinity, this.queued) : alone;
    const inTurn = earlier ? this.judge(staged, plan) : review;
    if (inTurn.reason) return review;
    this.queued.absorb(plan);
    for (const { skill } of plan.edits) this.lastToChange.set(skill, staged.id);
    if (!earlier || !review.reason) return review;
    const message = `This builds on ${earlier}, which is still waiting. Approve that one first.`;
    return { ...inTurn, status: 'blocked', reason: newProblem('skill_waits', message, { earlier }) };
  }

  /** The file that one of the writes is about: as it is, and as the write would leave it. */
  draft({ writes, createdAt }: StagedWrites, index: number): SkillDraft {
    const write = editableWrite(writes, index);
    const plan = new Plan(this.library, createdAt).apply(writes.slice(0, index));
    const file = plan.locate(write);
    const current = plan.readText(file) ?? '';
    const patched = () => orNothing(() => plan.apply([write]).readText(plan.locate(write))) ?? current;
    const text = write.action === 'patch' ? patched() : (write.content ?? '');
    return { skill: file.skill, file: file.file, current, text, base: sha256(current) };
  }

  /** The writes, with one of them saving the owner's whole text instead. */
  amend(staged: StagedWrites, { index, text, base }: SkillEdit): StagedWrites {
    const write = editableWrite(staged.writes, index);
    const draft = this.draft(staged, index);
    if (base !== undefined && base !== draft.base) throw staleSkill(draft.skill, 'edited', draft.file);
    const action = write.action !== 'patch' ? write.action : write.filePath ? 'write_file' : 'edit';
    // The owner has seen the file as it is now, so nothing in it is newer than this text.
    return { ...staged, createdAt: Infinity, writes: staged.writes.with(index, { ...write, action, content: text }) };
  }

  private judge({ id, writes }: StagedWrites, plan: Plan, acceptGuess = false): SkillReview {
    try {
      plan.apply(writes);
    } catch (error) {
      const reason = toProblem(error);
      const status = reason.code in STATUSES ? STATUSES[reason.code as keyof typeof STATUSES] : 'blocked';
      return { status, reason, warnings: [], files: [], forgiven: [], edits: [] };
    }
    const { edits, inexact } = plan;
    const forgiven = [...new Set(inexact.map(({ match }) => match))];
    const shown = { edits, files: edits.map(describeEdit), forgiven, warnings: findOverwritten(writes, plan) };
    if (this.isGuarded && edits.some(({ after }) => after)) {
      const message = `skills.guard_agent_created is on, and only Hermes can run that scan. Send it "/skills approve ${id}".`;
      return { ...shown, status: 'unsupported', reason: newProblem('pending_hermes_only', message, { id }) };
    }
    const guess = !acceptGuess && inexact.find(({ match }) => match === 'similar');
    if (!guess) return { ...shown, status: 'ready' };
    const { skill: name, file, line } = guess;
    const message = `The text that this patch replaces is not in ${file} of '${name}'. The nearest place, at line ${line}, is only a guess.`;
    return { ...shown, status: 'stale', reason: newProblem('skill_guess', message, { name, file, line }) };
  }
}

/** A patch keeps what was written since it was proposed. Any other write does not. */
function findOverwritten(writes: readonly SkillWrite[], plan: Plan): SkillReview['warnings'] {
  if (writes.every(({ action }) => action === 'patch')) return [];
  const newer = plan.edits.filter((edit) => edit.before && plan.isNewer(edit));
  if (newer.length === 0) return [];
  const dropped = newer.map(({ skill, file }) => pathOf({ folder: skill, file }));
  const message = `${dropped.join(', ')} was written after this was proposed, and this would not keep what is new there.`;
  return [{ code: 'overwrites_newer', message, dropped }];
}

function editableWrite(writes: readonly SkillWrite[], index: number): SkillWrite {
  const write = writes[index];
  if (write && write.action !== 'delete' && write.action !== 'remove_file') return write;
  throw new AppError('invalid_input', `This record has no skill write at index ${index} that saves a text.`);
}
