import { resolveProfile } from '@/server/hermes/profiles';
import { newSpillPath, writeSpillFile } from '@/server/hermes/spill-files';
import { AppError, toProblem } from '@/server/rules/errors';
import { recallSource, spillNotice, splitSpill, wouldSpill } from '@/server/rules/providers/spill';
import { countChars } from '@/server/rules/text';
import type { Context } from '../context';
import { invalidInput } from '../invalid-input';
import { announceChange } from '../watcher';
import { openProvider, operationOf } from './open-provider';
import { recallArguments, type RecallPreview, type RecallToolInput, type ScopeInput } from './schemas';
import { readSpillSettings } from './spill/spill-settings';

type RecallInput = ScopeInput & { query: string; sessionId?: string; preview?: boolean };

/** What the model would get for a query. A text that is too long is spilled to a file, as Hermes does it. */
export async function recall(ctx: Context, input: RecallInput) {
  const { parts, ...result } = await recallWithParts(ctx, input);
  return result;
}

/** Writes nothing, and also gives the middle that the model would lose. */
export function previewRecall(ctx: Context, input: ScopeInput & { query: string }): Promise<RecallPreview> {
  return recallWithParts(ctx, { ...input, preview: true });
}

/** The agents' tool. A failure is a result too, so that it can go straight to a model. */
export async function recallForAgent(ctx: Context, input: RecallToolInput) {
  const { name: profile } = resolveProfile(ctx.home, input.profile);
  const parsed = recallArguments.safeParse({ query: input.query, session_id: input.session_id ?? undefined });
  if (!parsed.success) return { success: false, code: 'invalid_args', error: invalidInput(parsed.error).message };
  try {
    const result = await recall(ctx, { profile, query: parsed.data.query, sessionId: parsed.data.session_id });
    return { success: true, code: result.chars > 0 ? 'recalled' : 'nothing_recalled', ...result };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { success: false, code: toProblem(error).code, error: error.message };
  }
}

async function recallWithParts(ctx: Context, input: RecallInput): Promise<RecallPreview> {
  const opened = openProvider(ctx, input);
  const text = await operationOf(opened, 'recall')(input.query.trim());
  const settings = readSpillSettings(ctx, input);
  const about = { chars: countChars(text), provider: opened.name, threshold: settings.threshold };
  if (!wouldSpill(text, settings)) return { text, ...about, spilled: false, path: null };

  const file = newSpillPath(settings.directory, input.sessionId);
  const saved = input.preview || trySpill(ctx, file, text);
  return {
    text: spillNotice(text, settings, recallSource(opened.name), saved ? file : null),
    ...about,
    spilled: true,
    path: saved && !input.preview ? file : null,
    parts: splitSpill(text, settings),
  };
}

function trySpill(ctx: Context, file: string, text: string): boolean {
  try {
    writeSpillFile(file, text);
    announceChange(ctx, 'providers');
    return true;
  } catch {
    // As in Hermes, the model still gets the head and the tail, and is told that the rest is unavailable.
    return false;
  }
}
