import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { listSkills } from '@/server/hermes/skills';
import { savedByMerge } from '@/server/rules/checkup/batch';
import { priceLimit, suggestLimit } from '@/server/rules/checkup/limit';
import { proposeSkills } from '@/server/rules/checkup/skills';
import { isStandingRule } from '@/server/rules/checkup/standing-rule';
import { findLostParts, joinParts } from '@/server/rules/meaning/loss';
import { runOperations } from '@/server/rules/memory/batch';
import { cleanEntry, countUsed, DELIMITER, joinEntries } from '@/server/rules/memory/entries';
import { blockingRules } from '@/server/rules/memory/scan';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../../context';
import { openJudge } from '../../meaning/open-judge';
import { runCheckup } from '../run-checkup';
import type { FindingView } from '../schemas';
import type { PlanInput, RoomPlan } from './schemas';

type Merge = RoomPlan['merges'][number];

const MAX_TIGHTENED = 12;

/** Proposes ways to free space in a store, starting from the check-up's findings. Changes nothing. */
export async function planRoom(ctx: Context, { target, operations, ...input }: PlanInput): Promise<RoomPlan> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { limit } = readMemorySettings(profile, ctx.env).stores[target];
  const entries = readEntries(profile, target);
  const written = runOperations(entries, { target, operations, batch: operations.length > 1 }, limit).entries;
  // An entry that the waiting write changes is spoken for.
  const free = entries.filter((entry) => written.includes(entry));
  const skillNames = listSkills(profile, ctx.env).map(({ name }) => name.toLowerCase());
  const release = readRelease(ctx);
  const usedAfter = countUsed(written);
  const judge = await openJudge(ctx);
  const { findings } = await runCheckup(ctx, input, judge);
  const { merges, removals, others } = proposeFixes(findings, target, free);
  // An entry that holds a duplicate's fact must stay, and a secret must not be copied to a skill.
  const isSpokenFor = (entry: string) => findings.some(({ entries }) => entries.some(({ text }) => text === entry));
  const rest = free.filter((entry) => !isSpokenFor(entry));
  const longest = rest
    .filter((entry) => !isStandingRule(entry))
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_TIGHTENED);
  const rewrites = (await judge.tighten(longest)).flatMap((text, at) =>
    text ? merge('rewrite', [longest[at] ?? ''], cleanEntry(text)) : [],
  );
  const isSound = ({ text, saved }: Merge) =>
    saved > 0 && text !== '' && !text.includes(DELIMITER) && blockingRules(text, release).length === 0;
  return {
    target,
    entries,
    used: countUsed(entries),
    usedAfter,
    limit,
    merges: [...merges, ...rewrites].filter(isSound),
    removals,
    skills: proposeSkills(rest, skillNames, release).map((skill) => ({ id: proposalId('s', [skill.entry]), ...skill })),
    skillNames,
    raise: priceLimit(written, limit, suggestLimit(usedAfter, limit)),
    otherFindings: others,
    ...judge.report(),
  };
}

/** A duplicate within the store merges into the fuller entry, and an entry that is only partly out of date is shortened. */
function proposeFixes(findings: FindingView[], target: RoomPlan['target'], free: readonly string[]) {
  const [merges, removals]: [Merge[], RoomPlan['removals']] = [[], []];
  let others = findings.length;
  for (const { kind: reason, entries, fixes } of findings) {
    const [fix, fuller] = [fixes[0], entries[1]];
    if (fix?.target !== target || !free.includes(fix.before)) continue;
    const { before: entry, after, frees: saved } = fix;
    if (reason !== 'duplicate' && ((reason !== 'expired' && reason !== 'task_log') || isStandingRule(entry))) continue;
    others--;
    if (fuller?.target === target) {
      // A twin that the waiting write changes may not hold the fact afterwards.
      if (free.includes(fuller.text)) merges.push(merge(reason, [fuller.text, entry], fuller.text));
    } else if (after !== undefined) merges.push(merge(reason, [entry], after));
    else removals.push({ id: proposalId('r', [entry]), reason, entry, heldBy: fuller?.text, saved });
  }
  return { merges, removals, others };
}

function merge(reason: Merge['reason'], entries: string[], text: string): Merge {
  const drops = joinParts(entries.flatMap((entry) => findLostParts({ entry, texts: [text] })));
  return { id: proposalId('m', [...entries, text]), reason, entries, text, saved: savedByMerge(entries, text), drops };
}

/** Made from the entries, so that an id cannot come to mean another proposal when the file changes. */
function proposalId(prefix: string, entries: readonly string[]): string {
  return prefix + sha256(joinEntries(entries)).slice(0, 5);
}
