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
  const lines = truncate(words.trim(), MAX_FACT_CHARS).split('\n');
  const statements = lines.map((line) => line.trim()).filter((line) => line !== '' && line !== '§');
  const text = statements.map(draftSentence).join(' ').replaceAll('。 ', '。');
  return { text, target: ABOUT_THE_USER.test(words.trim()) ? 'user' : 'memory' };
}

function draftSentence(said: string): string {
  const [text, stop] = [inThirdPerson(said), isChinese(said) ? '。' : '.'];
  return /[.!?。！？…]$/.test(text) ? text : text + stop;
}
