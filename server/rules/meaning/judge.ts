export const JUDGES = ['words', 'local', 'endpoint'] as const;
export type JudgeName = (typeof JUDGES)[number];

export const SENT_TO_ENDPOINT =
  'your memory entries, pending and past ones too, with any secret in them; what you ask the doctor; and facts from conversations that the agent said it would remember.';

export const RELATIONS = ['holds', 'contradicts', 'unsure', 'neither'] as const;
export type Relation = (typeof RELATIONS)[number];

/** Does one of these texts hold the statement, or contradict it? */
export interface Question {
  statement: string;
  texts: readonly string[];
  /**
   * A `query` was typed by the user, and may be bare keywords or a question. For a `rewrite`, the texts were written to
   * carry the statement on, so less evidence will do. A `survey` is one of many, and only very close texts are judged.
   */
  kind?: 'query' | 'rewrite' | 'survey';
}

export interface Judgement {
  text: string;
  relation: Relation;
  /** The part of the text that the judge went by. */
  clause: string;
  /** From 0 to 1. It orders one judge's answers, and means nothing beyond that. */
  closeness: number;
}

export interface Judge {
  /** For each question, the texts that come near its statement, in the order of `RELATIONS` and then closest first. */
  ask(questions: readonly Question[]): Promise<Judgement[][]>;
}

export function inOrder<Item extends Pick<Judgement, 'relation' | 'closeness'>>(items: readonly Item[]): Item[] {
  const rank = ({ relation }: Item) => RELATIONS.indexOf(relation);
  return items.toSorted((a, b) => rank(a) - rank(b) || b.closeness - a.closeness);
}
