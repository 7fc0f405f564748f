import { resolveProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import type { Operation } from '@/server/rules/memory/payload';
import type { Context } from '../context';
import { SkillReviewer } from '../skills/review-writes';
import type { SkillDraft } from '../skills/schemas';
import { notPending } from './find-record';
import { listPending } from './list-pending';
import { refreshQueue } from './refresh-queue';
import type { ItemInput, PendingItem, PendingList, SkillDraftInput } from './schemas';

/** One item, with the list that it was judged in. */
export async function findPending(ctx: Context, input: ItemInput): Promise<{ item: PendingItem; list: PendingList }> {
  const list = await listPending(ctx, input);
  const item = [...list.items, ...list.skills].find(
    ({ id, subsystem }) => id === input.id && subsystem === (input.subsystem ?? subsystem),
  );
  if (!item) throw await notPending(ctx, resolveProfile(ctx.home, input.profile), input.id);
  return { item, list };
}

/** An item's one operation with another whole text, another aim, or both. */
export function amendOperation(item: PendingItem, { text, aim }: { text?: string; aim?: string }): Operation {
  const [operation, ...others] = item.operations;
  const refuse = (why: string) => new AppError('invalid_input', `Record ${item.id} ${why}`);
  if (!operation || others.length > 0) throw refuse('is not a single memory write. Give whole operations instead.');
  const { action, content, old_text, matched_entry } = operation;
  const target = aim === undefined ? { old_text, matched_entry } : { old_text: aim };
  if (text !== undefined) {
    return action === 'add' && aim === undefined
      ? { action, content: text }
      : { action: 'replace', content: text, ...target };
  }
  if (action === 'patch') throw refuse('patches a part of an entry. Give the whole new text as well.');
  return { action: action === 'add' ? 'replace' : action, content, ...target };
}

/** The file that one of a record's skill writes is about, for editing. */
export async function draftSkillEdit(ctx: Context, { id, index, ...input }: SkillDraftInput): Promise<SkillDraft> {
  const profile = resolveProfile(ctx.home, input.profile);
  const record = refreshQueue(ctx, profile, 'skills').records.find((other) => other.id === id);
  if (!record) throw await notPending(ctx, profile, id);
  const writes = record.proposal.kind === 'skills' ? record.proposal.writes : [];
  return new SkillReviewer(profile, ctx.env).draft({ ...record, writes }, index);
}
