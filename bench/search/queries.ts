import { fold, tokenize } from '@/server/rules/sessions/search/terms';
import { STOP_WORDS } from '@/server/rules/sessions/search/words';
import { pick, seededRandom, type Language, type Pool } from './utterances';

// Queries are chosen by how often their words occur, never by name.

export interface TimedQuery {
  name: string;
  /** Each is timed, and the median is reported. */
  texts: string[];
  /** How many times as fast as Hermes we must be at a million messages. */
  target?: number;
}

/** A message of ordinary words in a new combination, planted in one conversation. */
export interface Needle {
  age: 'old' | 'new';
  text: string;
  query: string;
}

const NEEDLES = 80;
const QUESTIONS = 5;

export function chooseQueries({ english, chinese }: Pool): TimedQuery[] {
  const words = byFrequency(english, englishWords);
  const pairs = byFrequency(chinese, (text) => chineseWords(text, 2));
  const phrases = byFrequency(english, (text) => text.toLowerCase().match(/\b[a-z]+ [a-z]+ [a-z]+\b/g) ?? []);
  const characters = byFrequency(chinese, (text) => chineseWords(text, 1));
  const fours = byFrequency(chinese, (text) => text.match(/\p{Script=Han}{4}/gu) ?? []);
  return [
    { name: 'common English word', texts: words.slice(0, 3), target: 8 },
    { name: 'medium English word', texts: words.slice(100, 103) },
    { name: 'rare English word', texts: words.slice(-3), target: 1.5 },
    { name: 'English phrase', texts: phrases.slice(20, 23).map((phrase) => `"${phrase}"`) },
    { name: 'English question', texts: spread(english.questions, QUESTIONS), target: 20 },
    { name: 'one Chinese character', texts: characters.slice(100, 103) },
    { name: 'common two-character word', texts: pairs.slice(8, 11), target: 50 },
    { name: 'commonest two-character word', texts: pairs.slice(0, 1) },
    { name: 'rare two-character word', texts: pairs.slice(-3) },
    { name: 'four Chinese characters', texts: fours.slice(0, 3), target: 1.5 },
    { name: 'Chinese question', texts: spread(chinese.questions, QUESTIONS) },
  ];
}

/** A day's searching: half questions, half words of every frequency, in both languages. */
export function mixedQueries({ english, chinese }: Pool): string[] {
  const words = [byFrequency(english, englishWords), byFrequency(chinese, (text) => chineseWords(text, 2))];
  return [
    ...spread(english.questions, 50),
    ...spread(chinese.questions, 50),
    ...words.flatMap((list) =>
      Array.from({ length: 50 }, (_, step) => list[Math.floor(list.length ** (step / 50)) - 1] ?? ''),
    ),
  ];
}

export function chooseNeedles({ english, chinese }: Pool): Needle[] {
  const random = seededRandom(3);
  const vocabularies = [byFrequency(english, englishWords), byFrequency(chinese, (text) => chineseWords(text, 2))];
  return Array.from({ length: NEEDLES }, (_, place) => {
    const common = vocabularies[place % 2]?.slice(20, 400) ?? [];
    const words = Array.from({ length: 8 }, () => pick(common, random));
    return { age: place % 4 < 2 ? 'old' : 'new', text: words.join(' '), query: words.slice(0, 5).reverse().join(' ') };
  });
}

export function spread<T>(items: readonly T[], count: number): T[] {
  return Array.from({ length: count }, (_, place) => items[Math.floor(((place + 0.5) * items.length) / count)] as T);
}

/** Commonest first, by the number of utterances. */
function byFrequency({ utterances }: Language, wordsOf: (text: string) => string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of spread(utterances, Math.min(utterances.length, 5000))) {
    for (const word of new Set(wordsOf(text))) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return [...counts]
    .filter(([word]) => !STOP_WORDS.has(word))
    .sort((a, b) => b[1] - a[1])
    .map(([word]) => word);
}

function englishWords(text: string): string[] {
  return tokenize(fold(text))
    .map((token) => token.text)
    .filter((word) => /^[a-z]{3,}$/.test(word));
}

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });

function chineseWords(text: string, length: number): string[] {
  const words = Array.from(segmenter.segment(text), (part) => part.segment);
  return words.filter((word) => word.length === length && /^\p{Script=Han}+$/u.test(word));
}
