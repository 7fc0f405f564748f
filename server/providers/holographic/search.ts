import { STOP_WORDS } from '@/server/rules/meaning/vocabulary';
import { wordSet } from '@/server/rules/memory/match';
import { hasUnspacedText } from '@/server/rules/providers/names';
import { meaningfulTerms } from '@/server/rules/sessions/search/query';
import { indexTerms } from '@/server/rules/sessions/search/terms';
import { countChars, truncate } from '@/server/rules/text';
import { hasTable, type Connection } from './database';

export interface Fact {
  id: number;
  content: string;
  category: string | null;
  tags: string | null;
  trust: number;
  createdAt: string | null;
}

export const FACT_COLUMNS = `facts.fact_id AS id, CAST(facts.content AS TEXT) AS content, category, facts.tags,
  coalesce(trust_score, 0) AS trust, CAST(created_at AS TEXT) AS createdAt`;

const MAX_TERMS = 48;
const CANDIDATES = 300;
const PLUGIN_CANDIDATES = 15;
const MAX_TAGGED_CHARS = 2000;

/** Best first. `score` runs from 0 to 1, and is the share of the query that a fact has, rare terms counting for more. */
export function searchFacts(db: Connection, query: string, minTrust: number): (Fact & { score: number })[] {
  const phrase = query.trim().toLowerCase();
  const terms = termsOf(phrase);
  const indexed = byIndex(db, terms, minTrust);
  const indexedIds = new Set(indexed.map(({ id }) => id));
  const scanned = bySubstring(db, [phrase, ...terms], minTrust).filter(({ id }) => !indexedIds.has(id));

  const candidates = [...indexed, ...scanned].map((fact) => {
    const text = `${fact.content}\n${fact.tags ?? ''}`.toLowerCase();
    return { fact, hasPhrase: text.includes(phrase), matched: terms.filter((term) => hasTerm(text, term)) };
  });
  const weights = new Map(
    terms.map((term) => {
      const holders = candidates.filter(({ matched }) => matched.includes(term)).length;
      return [term, Math.log(1 + candidates.length / Math.max(holders, 1))];
    }),
  );
  const weigh = (some: string[]) => some.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
  return candidates
    .filter(({ fact, hasPhrase, matched }) => hasPhrase || matched.length > 0 || indexedIds.has(fact.id))
    .map(({ fact, hasPhrase, matched }) => {
      const share = matched.length > 0 ? weigh(matched) / weigh(terms) : 0;
      return { ...fact, score: Math.max(0.01, 0.8 * share + (hasPhrase ? 0.2 : 0)) };
    })
    .sort((a, b) => b.score - a.score || b.trust - a.trust);
}

/**
 * What Hermes's plugin can find: it splits a query at spaces only, and takes hyphens and colons out of each word.
 * Its ranking also weighs the vectors, which for a query in a fact's own words favours that fact still more.
 */
export function searchLikePlugin(db: Connection, query: string, minTrust: number): Fact[] {
  const words = query.toLowerCase().split(/\s+/);
  const terms = words
    .map((word) => word.replace(/["()*^:+-]/g, '').replace(/^\p{P}+|\p{P}+$/gu, ''))
    .filter((term) => countChars(term) > 1 && !STOP_WORDS.has(term));
  const candidates = byIndex(db, terms.slice(0, MAX_TERMS), minTrust).slice(0, PLUGIN_CANDIDATES);
  const weight = ({ content, trust }: Fact) => {
    const own = new Set(content.toLowerCase().split(/\s+/));
    const all = new Set([...own, ...words]);
    return trust * (1 + (own.size + new Set(words).size - all.size) / all.size);
  };
  return candidates.sort((a, b) => weight(b) - weight(a));
}

/** The index takes a run of Chinese as one word. With its words as tags, the agent's search for one of them finds it. */
export function tagsFor(text: string): string {
  if (!hasUnspacedText(text)) return '';
  const segments = new Intl.Segmenter('zh', { granularity: 'word' }).segment(truncate(text, MAX_TAGGED_CHARS, ''));
  const words = Array.from(segments, ({ segment, isWordLike }) => (isWordLike ? segment : ''));
  return [...new Set(words.filter((word) => countChars(word) > 1))].join(',');
}

/** As they are written, since the index does not stem, and without those that would match any fact. */
function termsOf(phrase: string): string[] {
  const all = [...wordSet(phrase)];
  const meaningful = new Set(meaningfulTerms(phrase));
  const telling = all.filter((term) => indexTerms(term).some((stem) => meaningful.has(stem)));
  return (telling.length > 0 ? telling : all).slice(0, MAX_TERMS);
}

/** A Chinese term can be anywhere. Any other must be a whole word, though Chinese may touch it. */
function hasTerm(text: string, term: string): boolean {
  if (hasUnspacedText(term)) return text.includes(term);
  const isLetter = (character = '') => /[\p{L}\p{N}]/u.test(character) && !hasUnspacedText(character);
  for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + 1)) {
    if (!isLetter(text[at - 1]) && !isLetter(text[at + term.length])) return true;
  }
  return false;
}

function byIndex(db: Connection, terms: string[], minTrust: number): Fact[] {
  if (terms.length === 0 || !hasTable(db, 'facts_fts')) return [];
  const sql = `SELECT ${FACT_COLUMNS} FROM facts_fts JOIN facts ON facts.fact_id = facts_fts.rowid
    WHERE facts_fts MATCH ? AND coalesce(trust_score, 0) >= ? ORDER BY rank LIMIT ${CANDIDATES}`;
  return db.prepare<unknown[], Fact>(sql).all(terms.map((term) => `"${term}"`).join(' OR '), minTrust);
}

/** The index takes a run of Chinese, and any word that touches it, as one token. */
function bySubstring(db: Connection, needles: string[], minTrust: number): Fact[] {
  const hits = needles.map(() => "(content LIKE ? ESCAPE '\\')").join(' + ');
  const sql = `SELECT ${FACT_COLUMNS}, ${hits} AS hits FROM facts
    WHERE hits > 0 AND coalesce(trust_score, 0) >= ? ORDER BY hits DESC, trust DESC LIMIT ${CANDIDATES}`;
  const patterns = needles.map((needle) => `%${needle.replace(/[\\%_]/g, '\\$&').replaceAll('\0', ' ')}%`);
  return db.prepare<unknown[], Fact>(sql).all(...patterns, minTrust);
}
