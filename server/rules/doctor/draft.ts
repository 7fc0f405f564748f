import type { Target } from '../targets';
import { truncate } from '../text';
import { MAX_FACT_CHARS } from '../meaning/fact';
import { isChinese } from '../meaning/sentences';

export interface Draft {
  text: string;
  target: Target;
}

const THIRD_PERSON = new Map([
  ['am', 'is'],
  ["'m", 'is'],
  ['have', 'has'],
  ["'ve", 'has'],
  ["'ll", 'will'],
  ["'d", 'would'],
  ["don't", "doesn't"],
]);
const UNINFLECTED =
  /^(?:can|can't|cannot|could|will|won't|would|should|must|may|might|was|had|did|got|went|took|made|left|bought|quit|\w+[^e]ed)$/;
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
  if (isChinese(said)) return endSentence(said.replace(/(?<!自)我(?!们)/g, '用户'), '。');
  const text = said
    .replace(/(?<!\S)[Ii](?: ((?:always|never|usually|only|also|really|just|still) )| |(?='))('?[a-z']+)/g, thirdPerson)
    .replace(/(?<!\S)my(?= )/gi, "the user's")
    .replace(/(?<= )me(?![\w-])/g, 'the user');
  // A path or a command keeps its case.
  return endSentence(
    text.replace(/^[a-z](?=[a-z']* )/, (first) => first.toUpperCase()),
    '.',
  );
}

function thirdPerson(_whole: string, adverb: string | undefined, verb: string): string {
  const regular = verb.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?<=s|sh|ch|x|o)$/, 'e');
  return `the user ${adverb ?? ''}${THIRD_PERSON.get(verb) ?? (UNINFLECTED.test(verb) ? verb : `${regular}s`)}`;
}

function endSentence(text: string, stop: string): string {
  return /[.!?。！？…]$/.test(text) ? text : text + stop;
}
