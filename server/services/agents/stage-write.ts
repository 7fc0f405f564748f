import { isDeepStrictEqual } from 'node:util';
import { readQueue, type PendingRecord } from '@/server/hermes/pending-queue';
import { pinnedOperations, stageMemoryWrite } from '@/server/hermes/pending-stage';
import type { Profile } from '@/server/hermes/profiles';
import { afterAll } from '@/server/rules/clock';
import type { Step } from '@/server/rules/memory/operation';
import { parsePayload, type Payload } from '@/server/rules/memory/payload';
import { MAX_QUEUED_WRITES } from '@/server/rules/sessions/agent-limits';
import type { ToolResult } from '../memory/schemas';
import type { AgentContext } from './identity';

const ORIGIN_PREFIX = 'agent:';

/** Queues a write that has passed its dry run. The lease's lock keeps the count true until the record is in. */
export async function stageAgentWrite(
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
  const staging = {
    origin: ORIGIN_PREFIX + ctx.agent.name,
    now: afterAll(
      ctx.now(),
      records.map(({ createdAt }) => createdAt),
    ),
  };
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
