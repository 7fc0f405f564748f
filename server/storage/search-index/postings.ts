import type Sqlite from 'better-sqlite3';
import { remembering } from '@/server/rules/remembering';
import type { Clause } from '@/server/rules/sessions/search/query';
import { analyze, fold, pairsOf, tokenize } from '@/server/rules/sessions/search/terms';
import { intersect, unpackList, type PackedList } from './id-lists';

/** An FTS5 expression. Only this file makes one, from terms alone, so that no user's text is ever syntax. */
export type Expression = string & { readonly brand: 'Expression' };

const MAX_COMPLETIONS = 200;
const COMMA = 44;
const ZERO = 48;
/** Enough to narrow any phrase down, and FTS5 slows with each further one. */
const MAX_PHRASE_TERMS = 64;

export function termExpression(term: string): Expression {
  return `"${term.replaceAll('"', '""')}"` as Expression;
}

/** A text's terms in order. Undefined if it has none. */
export function sequenceExpression(text: string): Expression | undefined {
  const { sequence, pairs } = analyze(text);
  if (sequence.length === 0) return undefined;
  const inOrder = (terms: string[]) => termExpression(terms.slice(0, MAX_PHRASE_TERMS).join(' '));
  // Pairs are rarer than their characters, and say that no punctuation comes between them.
  if (pairs.length === sequence.length - 1 && pairs.length > 0) return inOrder(pairs);
  return combine('AND', [inOrder(sequence), ...pairs.slice(0, MAX_PHRASE_TERMS).map(termExpression)]);
}

function combine(operator: 'AND' | 'OR', parts: readonly Expression[]): Expression {
  return `(${parts.join(` ${operator} `)})` as Expression;
}

/** Reads which documents hold what, from one open index. Every list is in rising order. */
export class Postings {
  private readonly prepare = remembering((text): unknown => this.database.prepare(text));

  constructor(
    private readonly database: Sqlite.Database,
    private readonly onUse?: () => unknown,
  ) {}

  /** It may name documents that have since been deleted. */
  ofClause(clause: Pick<Clause, 'type' | 'text'>): Uint32Array {
    if (clause.type === 'term') return this.ofTerm(clause.text);
    if (clause.type !== 'pairs') return this.documents(this.expressionOf(clause));
    const lists = pairsOf(Array.from(clause.text)).map((pair) => this.ofTerm(pair));
    return lists.sort((a, b) => a.length - b.length).reduce(intersect);
  }

  private readonly ofTerm = remembering((term): Uint32Array => {
    const packed = this.sql<[string], PackedList>('SELECT count, last, gaps FROM common WHERE term = ?').get(term);
    const newer = this.documents(termExpression(term), packed?.last);
    return packed ? unpackList(packed, newer) : newer;
  });

  /** As for `sequenceExpression`, but a text of one term is read from its packed list, if it has one. */
  ofText(text: string): Uint32Array {
    const { sequence, pairs } = analyze(text);
    const [only, ...others] = sequence.length === 2 && pairs.length === 1 ? pairs : sequence;
    const isOneTerm = only !== undefined && others.length === 0;
    return this.ofClause(isOneTerm ? { type: 'term', text: only } : { type: 'sequence', text });
  }

  has(clause: Pick<Clause, 'type' | 'text'>): boolean {
    return this.sql('SELECT 1 FROM terms WHERE terms MATCH ?').get(this.expressionOf(clause)) !== undefined;
  }

  wordsLike(first: string, length: number): string[] {
    const sql = 'SELECT word FROM words WHERE word >= ? AND word < ? AND abs(length(word) - ?) <= 2';
    return this.sql<unknown[], string>(sql).pluck().all(first, `${first}\u{10ffff}`, length);
  }

  wordsAmong(words: readonly string[]): string[] {
    const sql = 'SELECT word FROM words WHERE word IN (SELECT value FROM json_each(?))';
    return this.sql<[string], string>(sql).pluck().all(JSON.stringify(words));
  }

  /** The numbers of the sessions that have this id, or else whose ids end so. */
  sessionsNamed({ id, mayBeEnding }: { id: string; mayBeEnding: boolean }): number[] {
    const where = (condition: string) =>
      this.sql<object, number>(`SELECT number FROM sessions WHERE ${condition}`).pluck().all({ id });
    const exact = where('id = @id');
    return exact.length > 0 || !mayBeEnding ? exact : where('lower(substr(id, -length(@id))) = lower(@id)');
  }

  private expressionOf({ type, text }: Pick<Clause, 'type' | 'text'>): Expression | undefined {
    if (type === 'term') return termExpression(text);
    if (type === 'sequence') return sequenceExpression(text);
    const stems = this.sql<[string, string], string>('SELECT DISTINCT stem FROM words WHERE word >= ? AND word < ?')
      .pluck()
      .all(text, `${text}\u{10ffff}`)
      .filter((stem) => !stem.startsWith(text));
    const start = `${termExpression(text)}*` as Expression;
    return combine('OR', [start, ...stems.slice(0, MAX_COMPLETIONS).map(termExpression)]);
  }

  /** A word or phrase as typed after a minus. */
  excludedExpression(text: string): Expression | undefined {
    const [only, ...others] = tokenize(fold(text));
    const isPrefix = only && !only.cjk && others.length === 0 && text.endsWith('*');
    return isPrefix ? this.expressionOf({ type: 'prefix', text: only.text }) : sequenceExpression(text);
  }

  documents(expression: Expression | undefined, after = 0): Uint32Array {
    // One cell, because making a JavaScript value of each row would cost several times the search itself.
    const sql = 'SELECT CAST(group_concat(rowid) AS BLOB) FROM terms WHERE terms MATCH ? AND rowid > ?';
    // FTS5 skips ahead only for an integer, and a plain number is bound as a real.
    const digits = expression && this.sql<[string, bigint], Buffer | null>(sql).pluck().get(expression, BigInt(after));
    if (!digits) return new Uint32Array(0);
    const ids = new Uint32Array(Math.ceil(digits.length / 2));
    let count = 0;
    let id = 0;
    for (let at = 0; at < digits.length; at++) {
      const byte = digits[at] ?? COMMA;
      if (byte !== COMMA) {
        id = id * 10 + byte - ZERO;
        continue;
      }
      ids[count++] = id;
      id = 0;
    }
    ids[count++] = id;
    return ids.subarray(0, count);
  }

  private sql<Given extends unknown[] | object = unknown[], Row = unknown>(text: string) {
    this.onUse?.();
    return this.prepare(text) as Sqlite.Statement<Given extends unknown[] ? Given : [Given], Row>;
  }
}
