import { distance } from 'fastest-levenshtein';

/** Almost any shorter word is one letter away from several others. */
const SHORTEST = 4;
const SHORTEST_FOR_ANY_EDIT = 5;
const SHORTEST_FOR_TWO_EDITS = 8;
const LONGEST = 39;
/** A word can lose or swap a letter in few ways, and gain or change one in hundreds, so each of the few is likelier. */
const SLIP_WEIGHT = 20;
const LATIN = 'abcdefghijklmnopqrstuvwxyz';

/** What the searched conversations hold. Words are folded. */
export interface Vocabulary {
  /** The words with this first letter whose length is within two of `length`. */
  like(first: string, length: number): string[];
  among(words: readonly string[]): string[];
  /** How many messages hold the word, in any form. */
  count(word: string): number;
}

/** Whether a folded word belongs in the vocabulary. Numbers, hashes and codes are never guessed at. */
export function isSpellable(word: string): boolean {
  return word.length >= SHORTEST && word.length <= LONGEST && /^\p{L}+$/u.test(word);
}

/** The word that was most likely meant by one that the vocabulary lacks. */
export function respell(word: string, vocabulary: Vocabulary): string | undefined {
  if (!isSpellable(word)) return undefined;
  const known = new Set([...vocabulary.like(word.charAt(0), word.length), ...vocabulary.among(otherBeginnings(word))]);
  const candidates = [...known]
    .map((text) => ({ text, edits: distance(word, text) }))
    .filter(({ edits }) => edits <= 2);
  const isSlip = ({ text, edits }: (typeof candidates)[number]) =>
    edits === 1 ? text.length > word.length : swapsOf(word).includes(text);
  const near = candidates.filter((each) => isSlip(each) || (each.edits === 1 && word.length >= SHORTEST_FOR_ANY_EDIT));
  const likeliest = (among: typeof candidates) =>
    among
      .map((each) => ({ ...each, weight: vocabulary.count(each.text) * (isSlip(each) ? SLIP_WEIGHT : 1) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight)[0]?.text;
  return likeliest(near) ?? (word.length >= SHORTEST_FOR_TWO_EDITS ? likeliest(candidates) : undefined);
}

/** What the word could be if its first letter is the wrong one. */
function otherBeginnings(word: string): string[] {
  const rest = word.slice(1);
  const letters = [...new Set(LATIN + word)];
  return [rest, ...swapsOf(word).slice(0, 1), ...letters.flatMap((letter) => [letter + word, letter + rest])];
}

function swapsOf(word: string): string[] {
  return Array.from(
    { length: word.length - 1 },
    (_, at) => word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2),
  );
}
