import path from 'node:path';
import { findGateway } from '@/server/hermes/gateway';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { LOCK_TIMEOUT_MS } from '@/server/rules/limits';
import { LEASE_MINUTES } from '@/server/rules/sessions/agent-limits';
import type { AgentLease } from '@/server/storage/generated/client';
import { sha256 } from '@/server/system/hash';
import { withLock } from '@/server/system/lock';
import type { Context } from '../context';
import type { ToolResult } from '../memory/schemas';
import type { ProfileInput } from '../schemas';
import type { AgentContext } from './identity';
import { readPolicy } from './policy';
import type { LeaseView } from './schemas';

const LEASE_MS = LEASE_MINUTES * 60_000;
const ADVICE =
  'Two agents would overwrite each other\'s notes. Ask the owner to give you your own profile ("memdesk profile ' +
  'create") or a shared memory provider; they can also allow sharing on the Connect page. Nothing was saved.';

export async function readLease(ctx: Context, input: ProfileInput): Promise<LeaseView> {
  const profile = resolveProfile(ctx.home, input.profile);
  const gateway = findGateway(ctx.home, profile, ctx.now());
  const holders = (await currentHolders(ctx, profile)).map((lease) => ({
    agent: lease.agentName,
    since: lease.since.toISOString(),
    lastWriteAt: lease.lastWriteAt.toISOString(),
    expiresAt: new Date(lease.lastWriteAt.getTime() + LEASE_MS).toISOString(),
  }));
  return { holders, shared: (await readPolicy(ctx, input)).shared, gateway: gateway && { pid: gateway.pid } };
}

export async function releaseLease(ctx: Context, input: ProfileInput): Promise<LeaseView> {
  const profilePath = resolveProfile(ctx.home, input.profile).key;
  await (await ctx.db()).agentLease.deleteMany({ where: { profilePath } });
  return readLease(ctx, input);
}

/** Runs a write if the agent may hold the profile's lease. Only a write that succeeds takes or renews it. */
export async function withLease(
  ctx: AgentContext,
  profile: Profile,
  write: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { shared } = await readPolicy(ctx, { profile: profile.name });
  const lockFile = path.join(ctx.dataDirectory, `lease-${sha256(profile.key).slice(0, 16)}.lock`);
  const run = async () => {
    const holders = await currentHolders(ctx, profile);
    const refusal = shared ? undefined : refuseSecondAgent(ctx, profile, holders[0]);
    if (refusal) return refusal;
    const result = await write();
    if (result.success) await renew(ctx, profile, holders);
    return result;
  };
  // Longer than the wait for Hermes's lock inside it, so that the error names the lock that is stuck.
  return withLock(lockFile, run, 3 * LOCK_TIMEOUT_MS);
}

function refuseSecondAgent(ctx: AgentContext, profile: Profile, holder?: AgentLease): ToolResult | undefined {
  if (findGateway(ctx.home, profile, ctx.now())) {
    const error = `A running Hermes gateway uses the memory of profile '${profile.name}'. ${ADVICE}`;
    return { success: false, code: 'gateway_running', error };
  }
  if (!holder || holder.agentId === ctx.agent.id) return undefined;
  const minutes = Math.ceil((holder.lastWriteAt.getTime() + LEASE_MS - ctx.now().getTime()) / 60_000);
  const error =
    `Another agent, '${holder.agentName}', holds the lease on the memory of profile '${profile.name}' ` +
    `for at least ${minutes} more min. ${ADVICE}`;
  return { success: false, code: 'lease_held', error };
}

/** Earliest first: when sharing is turned off, the agent that came first stays. */
async function currentHolders(ctx: Context, profile: Profile): Promise<AgentLease[]> {
  return (await ctx.db()).agentLease.findMany({
    where: { profilePath: profile.key, lastWriteAt: { gt: new Date(ctx.now().getTime() - LEASE_MS) } },
    orderBy: { since: 'asc' },
  });
}

async function renew(ctx: AgentContext, profile: Profile, holders: readonly AgentLease[]): Promise<void> {
  const key = { profilePath: profile.key, agentId: ctx.agent.id };
  const since = holders.find(({ agentId }) => agentId === key.agentId)?.since ?? ctx.now();
  const update = { agentName: ctx.agent.name, since, lastWriteAt: ctx.now() };
  const { agentLease } = await ctx.db();
  await agentLease.upsert({ where: { profilePath_agentId: key }, update, create: { ...key, ...update } });
}
