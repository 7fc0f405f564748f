import { randomBytes } from 'node:crypto';
import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { renderBlock } from '@/server/rules/memory/prompt-block';
import { TARGETS } from '@/server/rules/targets';
import type { Context } from '../../context';
import { RENEWED, requireLiveSession } from './find-session';
import { changeSessions } from './marker';
import { loadScrub, nowInSeconds, toSessionView } from './rows';
import type { RenewInput, SessionView, StartInput } from './schemas';

/** Freezes memory as it is now. */
export async function startSession(ctx: Context, input: StartInput): Promise<SessionView> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { agentSession } = await ctx.db();
  return changeSessions(ctx, profile.key, async () =>
    toSessionView(await agentSession.create({ data: await newSession(ctx, profile, input) })),
  );
}

/** Ends a session and starts the next with fresh memory: both, or neither. */
export async function renewSession(ctx: Context, input: RenewInput): Promise<SessionView> {
  const profile = resolveProfile(ctx.home, input.profile);
  const database = await ctx.db();
  return changeSessions(ctx, profile.key, async () => {
    const { key, id, source, model, agentName } = await requireLiveSession(ctx, profile, input.id);
    const details = { ...input, source: input.source ?? source, model: input.model ?? model };
    const next = await newSession(ctx, profile, details);
    const [, created] = await database.$transaction([
      database.agentSession.update({ where: { key }, data: { endedAt: next.startedAt, endReason: RENEWED } }),
      database.agentSession.create({
        data: { ...next, agentName: next.agentName ?? agentName, parentId: id, link: 'reset' },
      }),
    ]);
    return toSessionView(created);
  });
}

async function newSession(ctx: Context, profile: Profile, { source, title, model }: StartInput) {
  const scrub = await loadScrub(ctx);
  const stamp = ctx.now().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_');
  return {
    profilePath: profile.key,
    id: `${stamp}_${randomBytes(4).toString('hex')}`,
    source: source ?? 'api',
    title: title && scrub(title),
    model,
    agentName: ctx.actor.kind === 'agent' ? ctx.actor.name : undefined,
    snapshot: scrub(renderSnapshot(ctx, profile)),
    startedAt: nowInSeconds(ctx),
    lastActiveAt: nowInSeconds(ctx),
  };
}

/** As in Hermes's system prompt: the notes, then the user, each only if it is on and has entries. */
function renderSnapshot(ctx: Context, profile: Profile): string {
  const { stores } = readMemorySettings(profile, ctx.env);
  const release = readRelease(ctx);
  return TARGETS.filter((target) => stores[target].enabled)
    .map((target) => renderBlock(target, readEntries(profile, target), stores[target].limit, release))
    .filter(Boolean)
    .join('\n\n');
}
