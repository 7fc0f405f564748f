import { countChars, truncate } from '../text';
import { mayHold, parse, type Parsed } from './fact';
import type { Relation } from './judge';
import { splitSentences } from './sentences';
import { relateByWords } from './words';

const PASSAGE_CHARS = 400;

/** The shortest run of sentences that holds a fact. Words scattered over a long text do not make one. */
export function findPassage(text: string, fact: Parsed, enough: Relation[] = ['holds']): string | undefined {
  if (!mayHold(parse(text).keys, fact)) return undefined;
  const sentences = splitSentences(text);
  const maxChars = Math.max(PASSAGE_CHARS, countChars(fact.text) * 2);
  for (let size = 1; size <= Math.min(sentences.length, splitSentences(fact.text).length + 3); size++) {
    for (let start = 0; start + size <= sentences.length; start++) {
      const passage = sentences.slice(start, start + size).join(' ');
      if ((size > 1 && countChars(passage) > maxChars) || !mayHold(parse(passage).keys, fact)) continue;
      if (enough.includes(relateByWords(passage, fact.text, 'query').relation)) return truncate(passage, maxChars);
    }
  }
  return undefined;
}

/** Where a conversation speaks of a fact. People word things loosely, and the passage is quoted for the user to read. */
export function findMention(text: string, fact: Parsed): string | undefined {
  return findPassage(text, fact, ['holds', 'unsure']);
}
