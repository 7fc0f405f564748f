import { readRecallSets, type RecallSet } from './reference';

/** What a corpus is resampled from, in one language. */
export interface Language {
  utterances: string[];
  questions: string[];
}

export interface Pool {
  origin: 'real' | 'invented';
  english: Language;
  chinese: Language;
}

/** A linear congruential generator, so that every run builds the same corpus. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

export function pick<T>(items: readonly T[], random: () => number): T {
  return items[Math.floor(random() * items.length)] as T;
}

/** Real utterances when the reference data is at hand, and otherwise invented ones with a natural spread of words. */
export function loadPool(dataDirectory: string | undefined): Pool {
  const [english, chinese] = ['locomo.json', 'kdconv.json'].map((file) => readRecallSets(dataDirectory, file));
  if (english && chinese) return { origin: 'real', english: languageOf(english), chinese: languageOf(chinese) };
  const random = seededRandom(1);
  const letter = (letters: string) => pick(Array.from(letters), random);
  const syllable = () => letter('bcdfghklmnprstvw') + letter('aeiou');
  const character = () => String.fromCodePoint(0x4e00 + 7 * zipfRank(2500, random));
  const englishWord = () => Array.from({ length: 2 + Math.floor(random() * 2) }, syllable).join('') + letter('kmnpt');
  const chineseWord = () => character() + character();
  return {
    origin: 'invented',
    english: invent(englishWord, 'the to and a i it you of is that in for'.split(' '), ' ', 22, 'when did the', random),
    chinese: invent(chineseWord, Array.from('的了是我你在有也'), '', 14, '什么是', random),
  };
}

function languageOf(sets: readonly RecallSet[]): Language {
  return {
    utterances: sets.flatMap((set) => set.sessions.flatMap(({ messages }) => messages.map(({ text }) => text))),
    questions: sets.flatMap((set) => set.questions.map(({ query }) => query)),
  };
}

function invent(
  newWord: () => string,
  fillers: string[],
  space: string,
  wordsEach: number,
  asking: string,
  random: () => number,
): Language {
  const vocabulary = Array.from({ length: 12_000 }, newWord);
  const word = () => vocabulary[zipfRank(vocabulary.length, random)] ?? '';
  const sentence = () =>
    Array.from({ length: 3 + Math.floor(random() * wordsEach * 1.7) }, () =>
      random() < 0.4 ? pick(fillers, random) : word(),
    ).join(space) + (space ? '.' : '。');
  const question = () => [asking, word(), word(), pick(fillers, random), word(), word()].join(space);
  return { utterances: Array.from({ length: 20_000 }, sentence), questions: Array.from({ length: 200 }, question) };
}

/** The chance of a rank falls as 1 / (rank + 5). */
function zipfRank(size: number, random: () => number): number {
  return Math.floor(5 * ((size + 5) / 5) ** random()) - 5;
}
