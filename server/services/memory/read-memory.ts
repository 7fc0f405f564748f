import { memoryFilePath, readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { toProblem } from '@/server/rules/errors';
import { freeTextRefusal, longestEntry } from '@/server/rules/memory/batch';
import { countUsed } from '@/server/rules/memory/entries';
import { renderBlock } from '@/server/rules/memory/prompt-block';
import { blockingRules } from '@/server/rules/memory/scan';
import { countChars } from '@/server/rules/text';
import type { Context } from '../context';
import type { StoreInput } from '../schemas';
import type { StoreView } from './schemas';

export function readMemory(ctx: Context, input: StoreInput): StoreView {
  const { target } = input;
  const profile = resolveProfile(ctx.home, input.profile);
  const settings = readMemorySettings(profile, ctx.env);
  const { limit, enabled } = settings.stores[target];
  const entries = readEntries(profile, target);
  const release = readRelease(ctx);
  const freeText = freeTextRefusal(target, entries, longestEntry(target, limit));
  return {
    entries: entries.map((text) => ({ text, chars: countChars(text), blockedBy: blockingRules(text, release) })),
    used: countUsed(entries),
    limit,
    block: renderBlock(target, entries, limit, release),
    enabled,
    path: memoryFilePath(profile, target),
    problem: settings.problem ?? (freeText && toProblem(freeText)),
  };
}
