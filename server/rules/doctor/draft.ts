import { MAX_FACT_CHARS } from '../meaning/fact';
import { isChinese } from '../meaning/sentences';
import { inThirdPerson } from '../meaning/third-person';
import type { Target } from '../targets';
import { truncate } from '../text';

export interface Draft {
  text: string;
  target: Target;
}

const ABOUT_THE_USER =
  /^(?:i\b|call me\b|(?:the )?user\b(?!')|my (?:name|birthday|wife|husband|partner|son|daughter)\b)|^(?:我(?![们的家])|用户|叫我)/i;

/** Words that a user said, a statement to a line, as an entry for the agent to read: there, "my" means the agent's. */
export function draftEntry(words: string): Draft {
  const lines = truncate(words.trim(), MAX_FACT_CHARS)
    .split('\n')
    .map((line) => line.trim());
  const text = lines
    .filter((line) => line !== '' && line !== '§')
    .map(draftSentence)
    .join(' ')
    .replaceAll('。 ', '。');
  return { text, target: ABOUT_THE_USER.test(words.trim()) ? 'user' : 'memory' };
}

function draftSentence(said: string): string {
  return endSentence(inThirdPerson(said), isChinese(said) ? '。' : '.');
}

function endSentence(text: string, stop: string): string {
  return /[.!?。！？…]$/.test(text) ? text : text + stop;
}
