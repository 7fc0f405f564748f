import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { SUBSYSTEMS, type Proposal, type Subsystem } from '@/server/hermes/pending-record';
import { listProfiles, type Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { maskSecrets } from '@/server/rules/mask-secrets';
import { countUsed } from '@/server/rules/memory/entries';
import { percentUsed, usageLevel } from '@/server/rules/memory/usage';
import { chooseEvents, EVENT_KINDS, type NotifiableEvent } from '@/server/rules/notifications/events';
import { lostEntries } from '@/server/rules/notifications/losses';
import { TARGETS, type Target } from '@/server/rules/targets';
import { truncate } from '@/server/rules/text';
import { loadErasures, redact } from '@/server/storage/erasures';
import { sha256 } from '@/server/system/hash';
import type { Context, Resource } from '../context';
import { loadRuns } from '../install/runs';
import { entriesOf } from '../memory/history/content';
import { observeProfile } from '../memory/history/observe-store';
import { refreshQueue } from '../pending/refresh-queue';

/** How long a loss or a failed update is news. */
const RECENT_MS = 24 * 60 * 60_000;
const RECENT_REVISIONS = 100;
/** A store is nearly full anew only after it was down to this, so that one which hovers at the mark is told of once. */
const ROOMY_RATIO = 0.7;
const QUOTE_CHARS = 120;

/** Judging a busy day's rewrites takes a third of a second, which an idle server should not spend every minute. */
const lastLosses: Resource<Map<string, { inputs: string; events: NotifiableEvent[] }>> = { open: () => new Map() };

/**
 * What the owner should know, worked out afresh and never stored. So a write that was decided meanwhile, or an entry
 * that was put back, is not told of.
 */
export async function listEvents(ctx: Context, { withText }: { withText: boolean }) {
  const since = new Date(ctx.now().getTime() - RECENT_MS);
  const sources = listProfiles(ctx.home).flatMap((profile) => [
    ...SUBSYSTEMS.map((subsystem) => () => waitingWrites(ctx, profile, subsystem)),
    () => observeProfile(ctx, profile).then(() => []),
    ...TARGETS.flatMap((target) => [() => losses(ctx, profile, target, since), () => nearlyFull(ctx, profile, target)]),
  ]);
  let events: NotifiableEvent[] = [];
  for (const source of [() => failedRuns(ctx, since), ...sources]) {
    try {
      events = events.concat(await source());
    } catch (error) {
      // One unreadable file must not silence the rest. The Overview shows its cause.
      if (!(error instanceof AppError)) throw error;
    }
  }
  return { events: chooseEvents(events, { events: [...EVENT_KINDS], withText }) };
}

async function waitingWrites(ctx: Context, profile: Profile, subject: Subsystem): Promise<NotifiableEvent[]> {
  // The record is Hermes's, so it may still hold a text that the owner has erased.
  const erasures = await loadErasures(await ctx.db());
  return refreshQueue(ctx, profile, subject).records.map(({ id, createdAt, proposal }) => ({
    id: idOf(profile.key, subject, id),
    kind: 'waiting',
    profile: profile.name,
    subject,
    at: new Date(createdAt).toISOString(),
    path: pathTo('/pending', { profile: profile.name, id: subject === 'skills' ? `skills/${id}` : id }),
    text: quote(redact(gistOf(proposal), erasures)),
  }));
}

async function losses(ctx: Context, profile: Profile, target: Target, since: Date): Promise<NotifiableEvent[]> {
  const { revision } = await ctx.db();
  const where = { profilePath: profile.key, target, tempFile: null };
  const latest = { orderBy: { sequence: 'desc' }, take: RECENT_REVISIONS } as const;
  const select = { sequence: true, actorKind: true, createdAt: true };
  const steps = await revision.findMany({ where, ...latest, select });
  const oldest = steps.findLast(({ actorKind, createdAt }) => actorKind !== 'owner' && createdAt >= since);
  if (!oldest) return [];
  const states = await revision.findMany({ where: { ...where, sequence: { gte: oldest.sequence - 1 } }, ...latest });
  const present = TARGETS.flatMap((other) => readEntries(profile, other));
  const inputs = sha256(JSON.stringify([present, states.map(({ id, content }) => [id, sha256(content)])]));
  const key = `${target}:${profile.path}`;
  const known = ctx.use(lastLosses).get(key);
  if (known?.inputs === inputs) return known.events;

  const entries = states.map(({ content }) => entriesOf(content));
  const events = states.flatMap(({ id, actorKind, createdAt }, index) => {
    const [after, before] = entries.slice(index, index + 2);
    if (!after || !before || actorKind === 'owner') return [];
    return lostEntries(before, after, present).map((entry): NotifiableEvent => ({
      id: idOf(profile.key, 'lost', id, before.indexOf(entry)),
      kind: 'lost',
      profile: profile.name,
      subject: target,
      at: createdAt.toISOString(),
      path: pathTo('/memory', { profile: profile.name, target, view: 'history' }),
      text: quote(entry),
    }));
  });
  ctx.use(lastLosses).set(key, { inputs, events });
  return events;
}

async function nearlyFull(ctx: Context, profile: Profile, target: Target): Promise<NotifiableEvent[]> {
  const { limit, enabled } = readMemorySettings(profile, ctx.env).stores[target];
  const used = countUsed(readEntries(profile, target));
  if (!enabled || usageLevel(used, limit) === 'ok') return [];
  const database = await ctx.db();
  const [lastRoomy] = await database.$queryRaw<{ id: number | bigint }[]>`
    SELECT id FROM Revision
    WHERE profilePath = ${profile.key} AND target = ${target} AND length(CAST(content AS TEXT)) <= ${limit * ROOMY_RATIO}
    ORDER BY sequence DESC LIMIT 1`;
  return [
    {
      id: idOf(profile.key, 'full', target, limit, Number(lastRoomy?.id ?? 0)),
      kind: 'nearly_full',
      profile: profile.name,
      subject: target,
      at: ctx.now().toISOString(),
      path: pathTo('/memory', { profile: profile.name, target }),
      percent: percentUsed(used, limit),
    },
  ];
}

/** An update that ended as "rolled_back" failed, and was taken back by itself. */
async function failedRuns(ctx: Context, since: Date): Promise<NotifiableEvent[]> {
  return (await loadRuns(ctx)).flatMap(({ id, kind, outcome, startedAt, finishedAt: at = startedAt }) => {
    const hasFailed = outcome === 'failed' ? kind !== 'restart' : outcome === 'rolled_back' && kind === 'update';
    if (!hasFailed || new Date(at) < since) return [];
    return { id: idOf('run', id), kind: 'update_failed', at, path: pathTo('/update', { run: String(id) }) };
  });
}

function gistOf(proposal: Proposal): string {
  if (proposal.kind === 'skills') return proposal.writes.map(({ name }) => name).join(', ');
  if (proposal.kind !== 'memory') return '';
  return proposal.payload.operations.map(({ content, old_text }) => content || old_text).join(' / ');
}

function quote(text: string): string | undefined {
  return truncate(maskSecrets(truncate(text, 10 * QUOTE_CHARS)).replace(/\s+/g, ' '), QUOTE_CHARS) || undefined;
}

function idOf(...parts: (string | number)[]): string {
  return sha256(parts.join('\n')).slice(0, 16);
}

function pathTo(page: string, params: Record<string, string>): string {
  return `${page}?${new URLSearchParams(params).toString()}`;
}
