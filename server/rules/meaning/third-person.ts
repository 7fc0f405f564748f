import { isChinese } from './sentences';
import { PAST_VERB, RELATIVES } from './vocabulary';

const MY_RELATIVE = new RegExp(`我(?=${RELATIVES.chinese})`, 'g');
const THIRD_PERSON = new Map([
  ['am', 'is'],
  ["'m", 'is'],
  ['have', 'has'],
  ["'ve", 'has'],
  ["'ll", 'will'],
  ["'d", 'would'],
  ["don't", "doesn't"],
]);
const UNINFLECTED = new RegExp(
  `^(?:can|can't|cannot|could|will|won't|would|should|must|may|might|was|had|\\w+n't|${PAST_VERB})$`,
  'u',
);

/** What a user said, as the agent would note it. */
export function inThirdPerson(said: string): string {
  if (isChinese(said)) return said.replace(MY_RELATIVE, '我的').replace(/(?<!自)我(?!们)/g, '用户');
  const text = said
    .replace(
      /(?<!\S)[Ii](?: ((?:always|never|usually|only|also|really|just|still) )| |(?='))('?[a-z'-]+)/g,
      thirdPerson,
    )
    .replace(/(?<!\S)my(?= )/gi, "the user's")
    .replace(/(?<= )me(?![\w-])/g, 'the user');
  // A path or a command keeps its case.
  return text.replace(/^[a-z](?=[a-z']* )/, (first) => first.toUpperCase());
}

function thirdPerson(_whole: string, adverb: string | undefined, verb: string): string {
  const regular = verb.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?<=s|sh|ch|x|o)$/, 'e');
  return `the user ${adverb ?? ''}${THIRD_PERSON.get(verb) ?? (UNINFLECTED.test(verb) ? verb : `${regular}s`)}`;
}
