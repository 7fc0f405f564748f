import { readStores } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { examine } from '@/server/rules/checkup/examine';
import type { Context } from '../context';
import { openJudge } from '../meaning/open-judge';
import { findPending } from '../pending/find-pending';
import { viewFinding } from './run-checkup';
import type { FindingInput, Findings } from './schemas';

/** What the check-up would say of a pending write's entries, were it approved. */
export async function examineProposal(ctx: Context, input: FindingInput): Promise<Findings> {
  const { target, changes } = (await findPending(ctx, input)).item;
  const proposed = changes.flatMap(({ after: text }) => (text && target ? [{ target, text }] : []));
  const staying = readStores(resolveProfile(ctx.home, input.profile)).entries.filter(
    (entry) => entry.target !== target || !changes.some(({ before }) => before === entry.text),
  );
  const judge = await openJudge(ctx);
  const found = await examine(judge, [...staying, ...proposed], ctx.now(), proposed);
  const list = (isSure: boolean) =>
    found.filter((finding) => finding.isSure === isSure).map((finding) => ({ ...viewFinding(finding), fixes: [] }));
  return { ...judge.report(), findings: list(true), unsure: list(false) };
}
