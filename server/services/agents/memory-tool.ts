import { isDeepStrictEqual } from 'node:util';
import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings, type MemorySettings } from '@/server/hermes/memory-settings';
import { readQueue, type PendingRecord } from '@/server/hermes/pending-queue';
import { pinnedOperations, stageMemoryWrite } from '@/server/hermes/pending-stage';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { planAgentWrite } from '@/server/rules/agents/agent-write';
import { afterAll } from '@/server/rules/clock';
import type { Step } from '@/server/rules/memory/operation';
import { parsePayload, type Payload } from '@/server/rules/memory/payload';
import { MAX_QUEUED_WRITES } from '@/server/rules/sessions/agent-limits';
import { STORES, TARGETS, type Target } from '@/server/rules/targets';
import { applyOperations, asToolResult } from '../memory/apply-operations';
import type { ToolResult } from '../memory/schemas';
import { savedResult } from '../memory/tool-result';
import type { AgentContext } from './identity';
import { withLease } from './lease';

const ORIGIN_PREFIX = 'agent:';

/** Takes an unchecked payload from a model. Whatever is wrong with it is answered as a result. */
export function callMemoryTool(ctx: AgentContext, profileName: string, input: unknown): Promise<ToolResult> {
  const profile = resolveProfile(ctx.home, profileName);
  return asToolResult(async () => {
    const payload = parsePayload(input);
    const { target } = payload;
    const settings = readMemorySettings(profile, ctx.env);
    // A config that cannot be read may well ask for approval.
    if (settings.problem) return { success: false, code: settings.problem.code, error: settings.problem.message };
    const open = writableTargets(settings);
    if (!open.includes(target)) return disabledResult(target, open);

    return withLease(ctx, profile, async () => {
      const rules = { limit: settings.stores[target].limit, release: readRelease(ctx) };
      const plan = planAgentWrite(readEntries(profile, target), payload, rules);
      if (!plan.changes) return savedResult(payload, plan.outcome, rules);
      if (settings.writeApproval) return stageAgentWrite(ctx, profile, payload, plan.outcome.steps);
      return applyOperations(ctx, profile.name, plan.pinned);
    });
  });
}

export function writableTargets(settings: MemorySettings): Target[] {
  return settings.toolsetDisabled ? [] : TARGETS.filter((target) => settings.stores[target].enabled);
}

function disabledResult(target: Target, open: readonly Target[]): ToolResult {
  const cause =
    open.length === 0
      ? 'Memory is not available: the owner has turned it off in this profile.'
      : `Built-in ${STORES[target].fileName} is turned off in this profile. Only target '${open.join()}' takes writes.`;
  const error = `${cause} Nothing was saved, so do not tell the user that you will remember it.`;
  return { success: false, code: 'disabled', target, error };
}

/** Queues a write that has passed its dry run. The lease's lock keeps the count true until the record is in. */
async function stageAgentWrite(
  ctx: AgentContext,
  profile: Profile,
  sent: Payload,
  steps: readonly Step[],
): Promise<ToolResult> {
  const payload = { ...sent, operations: pinnedOperations(steps) };
  const { records } = readQueue(profile, 'memory');
  const waiting = records.filter(({ origin }) => origin.startsWith(ORIGIN_PREFIX));
  // A model that does not see its note in memory tends to send it again.
  const repeated = waiting.find((record) => proposes(record, payload));
  if (!repeated && waiting.length >= MAX_QUEUED_WRITES) {
    const error =
      `${waiting.length} writes are already waiting for approval, which is the most that agents may queue. ` +
      'This one was neither saved nor queued. Ask the owner to review the queue in memdesk.';
    return { success: false, code: 'queue_full', error };
  }
  const earlier = records.map(({ createdAt }) => createdAt);
  const staging = { origin: ORIGIN_PREFIX + ctx.agent.name, now: afterAll(ctx.now(), earlier) };
  const id = repeated?.id ?? (await stageMemoryWrite(profile, payload, staging));
  const message =
    `Not saved yet: this write ${repeated ? 'was already' : 'is'} staged as ${id}, and reaches memory only if the ` +
    'owner approves it. Tell the user that it is waiting for approval, and do not send it again.';
  return { success: true, code: 'staged', staged: true, pending_id: id, target: payload.target, message };
}

function proposes({ proposal }: PendingRecord, payload: Payload): boolean {
  if (proposal.kind !== 'memory' || proposal.payload.target !== payload.target) return false;
  return isDeepStrictEqual(proposal.payload.operations, parsePayload(payload).operations);
}
