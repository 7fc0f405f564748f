import { readStores } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { examine } from '@/server/rules/checkup/examine';
import { isSameEntry, REASONS, type Entry, type Finding } from '@/server/rules/checkup/finding';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import { openJudge, type OpenJudge } from '../meaning/open-judge';
import { readEntryLives, type EntryLife } from '../memory/history/entry-lives';
import type { ProfileInput } from '../schemas';
import type { Checkup, FindingView } from './schemas';

/** Looks at both memory files for what is repeated, disputed, out of date, misfiled or secret. Changes nothing. */
export async function runCheckup(ctx: Context, input: ProfileInput, judge?: OpenJudge): Promise<Checkup> {
  const profile = resolveProfile(ctx.home, input.profile);
  judge ??= await openJudge(ctx);
  const { entries, problems } = readStores(profile);
  const found = await examine(judge, entries, ctx.now());
  const lives = found.some(({ kind }) => kind === 'contradiction') ? await readEntryLives(ctx, profile) : [];
  const marks =
    found.length > 0 ? await (await ctx.db()).keptFinding.findMany({ where: { profilePath: profile.key } }) : [];
  const keptIds = new Set(marks.map(({ findingId }) => findingId));
  const list = (wanted: (isSure: boolean, isKept: boolean) => boolean) =>
    found
      .filter((finding) => wanted(finding.isSure, keptIds.has(idOf(finding))))
      .map((finding) => olderFirst(viewFinding(finding), entries, lives));
  return {
    ...judge.report(),
    findings: list((isSure, isKept) => isSure && !isKept),
    unsure: list((isSure, isKept) => !isSure && !isKept),
    kept: list((_, isKept) => isKept),
    problems,
  };
}

export function viewFinding(finding: Finding): FindingView {
  const { kind, entries, fixes } = finding;
  return { id: idOf(finding), kind, reason: REASONS[kind], entries, frees: fixes[0]?.frees ?? 0, fixes };
}

/** Made from the entries, so that neither a fix nor "keep" can come to mean another finding when the files change. */
function idOf({ kind, entries }: Finding): string {
  return sha256(JSON.stringify([kind, entries.map(({ target, text }) => target + text).sort()])).slice(0, 8);
}

/** Hermes appends, so where history cannot tell, the later of two entries in one file is probably the newer. */
function olderFirst(finding: FindingView, all: readonly Entry[], lives: readonly EntryLife[]): FindingView {
  const [first, second] = finding.entries;
  if (finding.kind !== 'contradiction' || !first || !second) return finding;
  const is = (entry: Entry) => (other: Entry) => isSameEntry(other, entry);
  const born = (entry: Entry) => {
    const { cause, id = 0 } = lives.find(is(entry))?.appeared ?? {};
    return cause === 'baseline' ? 0 : id;
  };
  const byHistory = born(second) - born(first);
  if (byHistory === 0 && first.target !== second.target) return finding;
  const newerBy = byHistory === 0 ? 'position' : 'history';
  if ((byHistory || all.findIndex(is(second)) - all.findIndex(is(first))) > 0) return { ...finding, newerBy };
  const fixes = finding.fixes.toReversed();
  return { ...finding, newerBy, entries: [second, first], fixes, frees: fixes[0]?.frees ?? 0 };
}
