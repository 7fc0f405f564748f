import { resolveProfile } from '@/server/hermes/profiles';
import { applyBatch, rethrowPlainly } from '@/server/rules/memory/batch';
import { parsePayload, type Payload } from '@/server/rules/memory/payload';
import { isRefusal } from '@/server/rules/memory/refusal';
import type { Context } from '../context';
import type { SaveInput, ToolResult } from './schemas';
import { refusedResult, savedResult } from './tool-result';
import { writeStore } from './write-store';

/** Saves a batch under the rules for the context's actor. A refusal is thrown. */
export async function applyOperations(
  ctx: Context,
  profileName: string,
  payload: Payload,
  { cause = 'edit', reference }: { cause?: string; reference?: string } = {},
): Promise<ToolResult> {
  const { outcome, revision, ...rules } = await writeStore(ctx, {
    profile: resolveProfile(ctx.home, profileName),
    target: payload.target,
    cause,
    reference,
    change: (state) => applyBatch(state.entries(), payload, { ...state, role: ctx.actor.kind }),
  });
  return { ...savedResult(payload, outcome, rules), revision };
}

/** The editor's save, whose refusal a person reads. */
export function saveBatch(ctx: Context, { profile, target, operations }: SaveInput): Promise<ToolResult> {
  return applyOperations(ctx, profile, { target, operations, batch: true }).catch((error: unknown) =>
    rethrowPlainly(target, error),
  );
}

/** Takes an unchecked tool payload, and answers a refusal as a result that can go straight to a model. */
export function applyToolPayload(ctx: Context, profileName: string, input: unknown): Promise<ToolResult> {
  const { name } = resolveProfile(ctx.home, profileName);
  return asToolResult(() => applyOperations(ctx, name, parsePayload(input)));
}

export async function asToolResult(run: () => Promise<ToolResult>): Promise<ToolResult> {
  try {
    return await run();
  } catch (error) {
    if (isRefusal(error)) return refusedResult(error);
    throw error;
  }
}
