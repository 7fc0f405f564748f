import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings, type MemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { planAgentWrite } from '@/server/rules/agents/agent-write';
import { parsePayload } from '@/server/rules/memory/payload';
import { STORES, TARGETS, type Target } from '@/server/rules/targets';
import { applyOperations, asToolResult } from '../memory/apply-operations';
import type { ToolResult } from '../memory/schemas';
import { savedResult } from '../memory/tool-result';
import type { AgentContext } from './identity';
import { withLease } from './lease';
import { stageAgentWrite } from './stage-write';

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
