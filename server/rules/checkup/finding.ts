import { DELIMITER } from '../memory/entries';
import type { Target } from '../targets';
import { countChars } from '../text';

export const FINDING_KINDS = ['secret', 'contradiction', 'duplicate', 'expired', 'task_log', 'misfiled'] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

export const REASONS = {
  secret: 'It seems to hold a password or a key, which goes to the model with every prompt.',
  contradiction: 'These give different values for the same thing.',
  duplicate: 'The second entry says all that the first one says.',
  expired: 'It is about a date that has passed.',
  task_log: 'It reports work that was done, and not something to know next time.',
  misfiled: 'Facts about you belong in USER.md, and notes on your machines and projects in MEMORY.md.',
} satisfies Record<FindingKind, string>;

export interface Entry {
  target: Target;
  text: string;
}

/** What to do to one entry. */
export interface Remedy {
  action: 'remove' | 'rewrite' | 'move';
  target: Target;
  before: string;
  after?: string;
  /** Characters, in the entry's own file. */
  frees: number;
}

export interface Finding {
  kind: FindingKind;
  /** `clause` is the part that the finding is about. */
  entries: (Entry & { clause?: string })[];
  /** The first is the one that is suggested. */
  fixes: Remedy[];
  isSure: boolean;
}

export function isSameEntry(a: Entry | undefined, b: Entry): boolean {
  return a?.text === b.text && a.target === b.target;
}

/** With nothing left of it, the entry goes. */
export function leaving({ target, text: before }: Entry, after = ''): Remedy {
  if (after === '') return { action: 'remove', target, before, frees: countChars(before) + DELIMITER.length };
  return { action: 'rewrite', target, before, after, frees: countChars(before) - countChars(after) };
}

export function withoutSentences(text: string, sentences: readonly string[]): string {
  return sentences
    .reduce((rest, sentence) => {
      const start = rest.indexOf(sentence);
      return rest.slice(0, start) + rest.slice(start + sentence.length).trimStart();
    }, text)
    .trim();
}
