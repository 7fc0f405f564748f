import { AppError, hasCode, toProblem } from '@/server/rules/errors';
import type { Target } from '@/server/rules/targets';
import { countChars, groupDigits, normalizeNewlines } from '@/server/rules/text';
import type { Context } from '../context';
import { openProvider, operationOf, waitFor, type OpenedProvider } from './open-provider';
import type { Added, ScopeInput } from './schemas';

/** How long to wait for a provider that stores in the background. */
const PATIENCE_SECONDS = 2;

export async function addMemory(ctx: Context, input: ScopeInput & { text: string; target?: Target }): Promise<Added> {
  if (/\p{Surrogate}|\0/u.test(input.text)) {
    throw new AppError('invalid_input', 'The text holds a NUL or half of a surrogate pair. Remove it.');
  }
  return storeOnce(
    openProvider(ctx, input),
    normalizeNewlines(input.text).trim(),
    input.target ?? 'memory',
    PATIENCE_SECONDS,
  );
}

/** Looks first, sends the text at most once, and reads it back. So trying again after any failure makes no second copy. */
export async function storeOnce(opened: OpenedProvider, text: string, target: Target, seconds: number): Promise<Added> {
  const [store, find] = [operationOf(opened, 'store'), operationOf(opened, 'find')];
  const provider = opened.name;
  assertFits(opened, text);
  const held = await find(text);
  if (held !== undefined) return { provider, outcome: 'already_held', id: held };

  try {
    await store(text, target);
  } catch (error) {
    if (!mayHaveLanded(error)) throw error;
    const id = await find(text).catch(() => undefined);
    if (id === undefined) throw uncertain(opened, error);
    return { provider, outcome: 'stored', id };
  }

  const look = () => find(text).catch((error: unknown) => Promise.reject(uncertain(opened, error)));
  const id = await waitFor(opened, seconds, look);
  return id === undefined ? { provider, outcome: 'accepted' } : { provider, outcome: 'stored', id };
}

function assertFits({ maxTextChars: limit = Infinity, title }: OpenedProvider, text: string): void {
  const chars = countChars(text);
  if (chars <= limit) return;
  const message = `${title} takes at most ${groupDigits(limit)} characters, and this text has ${groupDigits(chars)}. Split it.`;
  throw new AppError('provider_text_too_long', message, { provider: title, limit, chars });
}

/** The request may have been carried out, and only its answer lost. */
function mayHaveLanded(error: unknown): boolean {
  if (hasCode(error, 'provider_http_error')) return error.details.status >= 500;
  return hasCode(error, 'provider_timeout', 'provider_unreachable', 'provider_bad_reply', 'provider_reply_too_large');
}

function uncertain({ title }: OpenedProvider, error: unknown): AppError {
  const { message: reason, code: cause } = toProblem(error);
  const message = `It is not known whether ${title} stored the text, and it was not sent again. ${reason}`;
  return new AppError('provider_store_uncertain', message, { provider: title, reason, cause });
}
