import { sum } from '@/server/rules/sessions/lists';
import { MONTHS } from '@/server/rules/sessions/search/dates';
import { replacePlainWords, unfinishedWord } from '@/server/rules/sessions/search/query';
import { respell, type Vocabulary } from '@/server/rules/sessions/search/spelling';
import { fold, stem } from '@/server/rules/sessions/search/terms';
import { STOP_WORDS } from '@/server/rules/sessions/search/words';
import type { Postings } from '@/server/storage/search-index/postings';

/** More unknown words than this are another language or a pasted text, and no slips of the hand. */
const MAX_UNKNOWN_WORDS = 12;

/** While the user types "depl", results for "deploy" are more use than none. */
export function completeLastWord(text: string, indexes: readonly Postings[]): string {
  const word = unfinishedWord(text);
  if (word === undefined || word.length < 2 || isKnown(word, indexes)) return text;
  return indexes.some((index) => index.has({ type: 'prefix', text: word })) ? `${text}*` : text;
}

/** Replaces each word that no index has with the likeliest that one does. */
export function correctSpelling(text: string, indexes: readonly Postings[]) {
  const vocabulary = vocabularyOf(indexes);
  const guesses = new Map<string, string | undefined>();
  const query = replacePlainWords(text, (typed) => {
    const word = fold(typed);
    const isRight = STOP_WORDS.has(word) || MONTHS.includes(word) || isKnown(word, indexes);
    if (!isRight && !guesses.has(typed) && guesses.size < MAX_UNKNOWN_WORDS)
      guesses.set(typed, respell(word, vocabulary));
    return guesses.get(typed) ?? typed;
  });
  return { query, corrections: [...guesses].flatMap(([from, to]) => (to === undefined ? [] : { from, to })) };
}

function isKnown(word: string, indexes: readonly Postings[]): boolean {
  return indexes.some((index) => index.has({ type: 'term', text: stem(word) }));
}

/** A month's name counts even if nobody said it, since a query can name a date by it. */
function vocabularyOf(indexes: readonly Postings[]): Vocabulary {
  return {
    like: (first, length) => [
      ...indexes.flatMap((index) => index.wordsLike(first, length)),
      ...MONTHS.filter((month) => month.startsWith(first) && month.length > 5),
    ],
    among: (words) => indexes.flatMap((index) => index.wordsAmong(words)),
    count: (word) =>
      sum(indexes, (index) => index.ofClause({ type: 'term', text: stem(word) }).length) +
      Number(MONTHS.includes(word)),
  };
}
