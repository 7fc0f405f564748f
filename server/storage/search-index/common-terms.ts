import type Sqlite from 'better-sqlite3';
import { STOP_WORDS } from '@/server/rules/sessions/search/words';
import type { IndexState } from './files';
import { packList } from './id-lists';
import { Postings, termExpression } from './postings';

// FTS5 gives a term's documents at about ten million a second, too slowly for a word that a fifth of all messages
// have. A packed copy of such a list reads twenty times as fast. Ids only rise, so a copy never goes wrong: search
// asks FTS5 for whatever came after it.

const COMMON_DOCUMENTS = 8000;
const GROWTH_BETWEEN_PACKINGS = 0.1;
const TERMS_PER_STEP = 500;

export function isPackingDue({ nextDocument, packedAt = 0, packingAfter }: IndexState): boolean {
  const growth = nextDocument - packedAt;
  return packingAfter !== undefined || growth > Math.max(COMMON_DOCUMENTS, packedAt * GROWTH_BETWEEN_PACKINGS);
}

/** Goes through the terms in order until the deadline, and notes in `state` where it stopped. */
export function packCommonTerms(database: Sqlite.Database, state: IndexState, deadline: number): void {
  if (!isPackingDue(state)) return;
  database.exec('CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab (main, terms, row)');
  const nextTerms = database.prepare<[string], { last: string | null; common: string }>(`
    SELECT max(term) AS last, json_group_array(term) FILTER (WHERE doc >= ${COMMON_DOCUMENTS}) AS common
    FROM (SELECT term, doc FROM vocabulary WHERE term > ? ORDER BY term LIMIT ${TERMS_PER_STEP})`);
  const save = database.prepare('REPLACE INTO common VALUES (@term, @count, @last, @gaps)');
  const postings = new Postings(database);
  do {
    const { last = null, common = '[]' } = nextTerms.get(state.packingAfter ?? '') ?? {};
    for (const term of JSON.parse(common) as string[]) {
      if (!STOP_WORDS.has(term)) save.run({ term, ...packList(postings.documents(termExpression(term))) });
    }
    state.packingAfter = last ?? undefined;
  } while (state.packingAfter !== undefined && performance.now() < deadline);
  if (state.packingAfter === undefined) state.packedAt = state.nextDocument;
}
