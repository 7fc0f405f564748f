import { AppError } from '@/server/rules/errors';
import type { Operation } from '@/server/rules/memory/payload';
import type { Target } from '@/server/rules/targets';
import type { Context } from '../context';
import { applyOperations } from '../memory/apply-operations';
import { undoDecision } from '../pending/undo-decision';
import { updateSettings } from '../settings/update-settings';
import { diagnose } from './diagnose';
import type { Diagnosis, Fix, FixInput, FixResult } from './schemas';

const BY_HAND: Partial<Record<Fix['action'], string>> = {
  reword: 'Give the new wording as the content.',
  new_chat: 'Start that chat anew: in Hermes, by sending /new in it.',
  repair: 'A memory file cannot be read. Repair it first.',
  review: 'Review the pending write, then approve or reject it.',
  open_skill: 'It is in a skill already. To have it in memory too, add it as an entry.',
  open_provider: 'It is in the provider already. To have it in memory too, add it as an entry.',
};

/** Applies the fix for a fact's verdict as it is at this moment, and asks again. */
export async function applyFix(ctx: Context, input: FixInput): Promise<FixResult> {
  const before = await diagnose(ctx, input);
  if (input.verdict !== undefined && input.verdict !== before.verdict) {
    const message = `The verdict is now '${before.verdict}', not '${input.verdict}', so nothing was changed. Look again.`;
    throw new AppError('verdict_changed', message, { verdict: before.verdict });
  }
  const revision = await carryOut(ctx, before, input);
  const diagnosis = await diagnose(ctx, { ...input, askProvider: false });
  return { action: before.fix?.action ?? '', revision, diagnosis };
}

/** Gives the revision. */
export async function saveForDoctor(ctx: Context, profile: string, target: Target, operation: Operation) {
  const payload = { target, operations: [operation], batch: false };
  return (await applyOperations(ctx, profile, payload, { cause: 'doctor' })).revision;
}

async function carryOut(ctx: Context, { fix, verdict, profile, nearMisses }: Diagnosis, input: FixInput) {
  const { content, replaces } = input;
  if (fix?.action === 'enable') await updateSettings(ctx, { profile, values: fix.values });
  else if (fix?.action === 'put_back') await undoDecision(ctx, { profile, id: fix.decision, force: false });
  else if (fix?.action === 'reword' && content !== undefined) {
    return saveForDoctor(ctx, profile, fix.target, { action: 'replace', matched_entry: fix.text, content });
  } else if (fix?.action === 'add' || fix?.action === 'copy' || fix?.action === 'restore') {
    const target = input.target ?? nearMisses.find(({ text }) => text === replaces)?.target ?? fix.target;
    const action = replaces === undefined ? 'add' : 'replace';
    return saveForDoctor(ctx, profile, target, { action, matched_entry: replaces, content: content ?? fix.text });
  } else {
    const advice = (fix && BY_HAND[fix.action]) ?? 'There is nothing to fix.';
    throw new AppError('fix_not_automatic', `The verdict is '${verdict}'. ${advice}`, { verdict });
  }
  return undefined;
}
