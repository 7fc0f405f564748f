import { resolveProfile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { renderSkillIndex } from '@/server/hermes/skill-index';
import { AppError } from '@/server/rules/errors';
import { guessTokens, soulBlockedBy } from '@/server/rules/skills/prompt';
import type { Target } from '@/server/rules/targets';
import { countChars, strip } from '@/server/rules/text';
import type { Context } from '../context';
import { readMemory } from '../memory/read-memory';
import type { ProfileInput } from '../schemas';
import type { PromptParts } from './schemas';
import { readSoul } from './soul';

type Part = PromptParts['parts'][number];
type Reading = Pick<Part, 'text' | 'note'>;

/** What the profile's own files add to the prompt of a new chat, in the prompt's order. */
export function readPrompt(ctx: Context, input: ProfileInput): PromptParts {
  const index = renderSkillIndex(resolveProfile(ctx.home, input.profile), ctx.env);
  const store = (target: Target): Reading => {
    const { block, enabled } = readMemory(ctx, { ...input, target });
    return enabled ? { text: block } : { text: '', note: 'off' };
  };
  const parts = [
    measure('soul', () => soulInPrompt(ctx, input)),
    measure('skills', () => index),
    measure('memory', () => store('memory')),
    measure('user', () => store('user')),
  ];
  return { parts, skillCount: index.count };
}

function soulInPrompt(ctx: Context, input: ProfileInput): Reading {
  const { text, isUtf8, limit } = readSoul(ctx, input);
  if (!isUtf8) return { text: '', note: 'unreadable' };
  if (soulBlockedBy(text, readRelease(ctx)).length > 0) return { text: '', note: 'blocked' };
  return { text: strip(text), note: countChars(strip(text)) > limit ? 'long' : undefined };
}

function measure(part: Part['part'], read: () => Reading): Part {
  try {
    const { text, note } = read();
    return { part, text, note, chars: countChars(text), tokens: guessTokens(text) };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { part, text: '', note: 'unreadable', chars: 0, tokens: 0 };
  }
}
