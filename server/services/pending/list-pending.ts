import { isDeepStrictEqual } from 'node:util';
import { readConfig } from '@/server/hermes/config';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { listQueue, type PendingRecord } from '@/server/hermes/pending-queue';
import { SUBSYSTEMS } from '@/server/hermes/pending-record';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import type { Skill } from '@/server/hermes/skills';
import { cleanEntry } from '@/server/rules/memory/entries';
import { findMatches } from '@/server/rules/memory/match';
import type { Operation } from '@/server/rules/memory/payload';
import { relateProposals } from '@/server/rules/pending/groups';
import { keepingRest, unreviewable } from '@/server/rules/pending/review';
import type { Target } from '@/server/rules/targets';
import type { Context, Resource } from '../context';
import { awaitOpenActions } from '../memory/actions/journal';
import type { ProfileInput } from '../schemas';
import { SkillReviewer } from '../skills/review-writes';
import { asJudged, judgeLosses } from './judge-losses';
import { loadPastApprovals, noPastApprovals } from './past-approvals';
import { skillToCreate, viewRecord } from './record-view';
import { refreshQueue } from './refresh-queue';
import {
  asReview,
  readStoreSnapshot,
  reviewMemoryWrite,
  seenToken,
  unusableReason,
  type RecordReview,
} from './review-record';
import type { PendingClaim, PendingItem, PendingList, StoreSnapshot } from './schemas';

const lastStores: Resource<Map<string, StoreSnapshot>> = { open: () => new Map() };

/** A profile's queues, whatever its approval setting, each record dry-run against the files as they are now. */
export async function listPending(ctx: Context, input: ProfileInput): Promise<PendingList> {
  const profile = resolveProfile(ctx.home, input.profile);
  await finishOwnClaims(ctx, profile);
  const [memory, skillQueue] = [refreshQueue(ctx, profile, 'memory'), refreshQueue(ctx, profile, 'skills')];
  const stores = { memory: refreshStore(ctx, profile, 'memory'), user: refreshStore(ctx, profile, 'user') };
  let reviewer: SkillReviewer | undefined;
  const skills = () => (reviewer ??= new SkillReviewer(profile, ctx.env));
  // Trouble with our own database must not hide Hermes's queue. Deciding will report it.
  const past = await loadPastApprovals(ctx, profile, memory.records).catch(noPastApprovals);
  const settings = readMemorySettings(profile, ctx.env);

  /** Skill writes are judged in the order of these calls, each in the light of those before it. */
  function review(record: PendingRecord): RecordReview {
    const { proposal } = record;
    if (proposal.kind === 'skills') return asReview(skills().reviewNext({ ...record, ...proposal }));
    if (proposal.kind !== 'memory') return unreviewable(proposal.kind, unusableReason(record, proposal));
    return reviewMemoryWrite({ ...record, ...proposal }, stores[proposal.payload.target], past);
  }
  const byWords = new Map(memory.records.map((record) => [record, review(record)]));
  const judged = await judgeLosses(ctx, profile, [...byWords.values()]);
  const items = [...byWords].map(([record, review]) => describeItem(record, asJudged(ctx, profile, review)));
  const skillItems = skillQueue.records.map((record) => describeItem(record, review(record), skills().skills));
  return {
    items: relateItems(items),
    skills: groupBySkill(relateItems(skillItems)),
    ...judged,
    claims: [...memory.claims, ...skillQueue.claims].map((claim) => describeClaim(claim, stores, skills)),
    stores,
    writeApproval: settings.writeApproval,
    configProblem: settings.problem,
    configParses: !settings.problem || !readConfig(profile, ctx.env).problem,
  };
}

/** The same object for as long as the store reads the same, so that no record is tried on it twice. */
function refreshStore(ctx: Context, profile: Profile, target: Target): StoreSnapshot {
  const key = `${target}:${profile.path}`;
  const [last, store] = [ctx.use(lastStores).get(key), readStoreSnapshot(ctx, profile, target)];
  if (last && isDeepStrictEqual(last, store)) return last;
  ctx.use(lastStores).set(key, store);
  return store;
}

/** Waits for a decision of ours that is under way, or finishes one that was killed. Failing that, it shows as a claim. */
async function finishOwnClaims(ctx: Context, profile: Profile): Promise<void> {
  await awaitOpenActions(ctx);
  if (!SUBSYSTEMS.some((subsystem) => listQueue(profile, subsystem).claims.some((claim) => claim.token))) return;
  const { holdDecisions } = await import('./decide');
  await holdDecisions(ctx, profile, () => undefined).catch(() => undefined);
}

function describeItem(record: PendingRecord, review: RecordReview, skills?: readonly Skill[]) {
  const { outcome, losses, ...shown } = review;
  return {
    id: record.id,
    ...viewRecord(record, skills),
    createdAt: new Date(record.createdAt).toISOString(),
    ...shown,
    keepingRest: record.proposal.kind === 'memory' ? keepingRest(record.proposal.payload, review) : undefined,
    seen: seenToken(record, review),
  };
}

function relateItems(items: readonly Omit<PendingItem, 'competes'>[]): PendingItem[] {
  const relations = relateProposals(items);
  return items.map((item, index) => ({ ...item, competes: false, ...relations[index] }));
}

function groupBySkill(items: readonly PendingItem[]): PendingItem[] {
  const nameOf = (item: PendingItem) => item.skillWrites[0]?.name;
  return items.map((item) => {
    const [first, second] = items.filter((other) => nameOf(item) && nameOf(other) === nameOf(item));
    return first && second ? { ...item, group: `skills/${first.id}` } : item;
  });
}

function describeClaim(claim: PendingRecord, stores: PendingList['stores'], skills: () => SkillReviewer): PendingClaim {
  const { proposal } = claim;
  const looksApplied =
    proposal.kind === 'memory'
      ? proposal.payload.operations.every((operation) => shows(stores[proposal.payload.target].entries, operation))
      : skills().skills.some(({ name }) => name === skillToCreate(proposal)?.name);
  const claimedAt = new Date(claim.touchedAt).toISOString();
  return { id: claim.id, ...viewRecord(claim), claimedAt, path: claim.path, looksApplied };
}

function shows(entries: readonly string[], { action, content = '', old_text = '', matched_entry }: Operation): boolean {
  if (action === 'patch') return entries.some((entry) => entry !== matched_entry && entry.includes(content));
  if (action !== 'remove') return entries.includes(cleanEntry(content));
  return matched_entry === undefined ? findMatches(entries, old_text).length === 0 : !entries.includes(matched_entry);
}
