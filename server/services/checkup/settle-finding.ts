import { resolveProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { rethrowPlainly } from '@/server/rules/memory/batch';
import type { Context } from '../context';
import { applyOperations } from '../memory/apply-operations';
import { transferEntries } from '../memory/transfer/transfer-entries';
import { runCheckup } from './run-checkup';
import type { FindingInput, FindingView, FixedFinding, FixFindingInput, KeepFindingInput } from './schemas';

/** One change in History. The entry is pinned by its whole text, so one that has changed since is left alone. */
export async function fixFinding(ctx: Context, input: FixFindingInput): Promise<FixedFinding> {
  const { id, profile } = input;
  const { fixes } = await requireFinding(ctx, input);
  const fix = fixes[input.fix];
  if (!fix) throw new AppError('invalid_input', `Finding ${id} has no such fix. It has ${fixes.length}.`);
  const { action, target, before, after } = fix;
  if (action === 'move') {
    const toTarget = target === 'user' ? 'memory' : 'user';
    const move = { profile, target, toProfile: profile, toTarget, exact: true, move: true } as const;
    return { id, fix, revision: (await transferEntries(ctx, { ...move, entries: [before] })).revision };
  }
  const operation = {
    action: action === 'remove' ? action : 'replace',
    matched_entry: before,
    content: after,
  } as const;
  const saving = applyOperations(ctx, profile, { target, operations: [operation], batch: false }, { cause: 'checkup' });
  return { id, fix, revision: (await saving.catch((error: unknown) => rethrowPlainly(target, error))).revision };
}

export async function keepFinding(ctx: Context, input: KeepFindingInput): Promise<{ id: string; keep: boolean }> {
  const { id } = await requireFinding(ctx, input);
  const key = { profilePath: resolveProfile(ctx.home, input.profile).key, findingId: id };
  const { keptFinding } = await ctx.db();
  const create = { ...key, createdAt: ctx.now() };
  if (input.keep) await keptFinding.upsert({ where: { profilePath_findingId: key }, create, update: {} });
  else await keptFinding.deleteMany({ where: key });
  return { id, keep: input.keep };
}

async function requireFinding(ctx: Context, { profile, id }: FindingInput): Promise<FindingView> {
  const { findings, unsure, kept } = await runCheckup(ctx, { profile });
  const finding = [...findings, ...unsure, ...kept].find((each) => each.id === id);
  if (finding) return finding;
  const message = `There is no finding '${id}'. Its entries may have changed; run the check-up again.`;
  throw new AppError('finding_not_found', message, { id });
}
