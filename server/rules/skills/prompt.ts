import { ruleIds, scanText } from '../memory/scan';
import type { Release } from '../release';
import { CJK_RANGES, countChars } from '../text';

/** Hermes keeps these rules for memory, and does not apply them to SOUL.md. */
const MEMORY_ONLY = [
  'send_to_url',
  'context_exfil',
  'ssh_backdoor',
  'ssh_access',
  'hermes_env',
  'agent_config_mod',
  'hermes_config_mod',
  'hardcoded_secret',
];
const CJK = new RegExp(`[${CJK_RANGES}]`, 'gu');

/** The threat rules for which Hermes would leave the whole of SOUL.md out of the prompt. */
export function soulBlockedBy(text: string, release: Release): string[] {
  return ruleIds(scanText(text, release)).filter((rule) => !MEMORY_ONLY.includes(rule));
}

/** A token for each Chinese, Japanese or Korean character, and for four of any other. */
export function guessTokens(text: string): number {
  const wide = text.match(CJK)?.length ?? 0;
  return wide + Math.ceil((countChars(text) - wide) / 4);
}
