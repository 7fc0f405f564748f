import { SPACE, strip } from '@/server/rules/text';
import { hasTable, type Connection } from './database';

const LETTER = '[\\p{L}\\p{N}_]';
const WORDS = `${LETTER}+(?:${SPACE}+${LETTER}+)*`;
const NAME_PATTERNS = [
  new RegExp(`(?<!${LETTER})([A-Z][a-z]+(?:${SPACE}+[A-Z][a-z]+)+)(?!${LETTER})`, 'gu'),
  /"([^"]+)"/g,
  /'([^']+)'/g,
  // It starts only where a run of words does, or a long text would be tried from each of its letters.
  new RegExp(`(?=${LETTER})(?<!${LETTER}${SPACE}*)(${WORDS})${SPACE}+(?:aka|also known as)${SPACE}+(${WORDS})`, 'giu'),
];
/** Names are looked up with LIKE, and SQLite refuses a pattern of more than 50,000 bytes. */
const MAX_NAME_UNITS = 10_000;
const MAX_NAMES = 200;

/** What the plugin takes for names: capitalised phrases, quoted text, and both sides of an "aka". */
function findNames(text: string): string[] {
  const found = NAME_PATTERNS.flatMap((pattern) => [...text.matchAll(pattern)].flatMap((match) => match.slice(1)));
  return found
    .map(strip)
    .filter((name) => name !== '' && name.length <= MAX_NAME_UNITS)
    .slice(0, MAX_NAMES);
}

/** Links a fact to the entities in its text, unless it has links already, and gives the names of all that are linked. */
export function linkEntities(db: Connection, factId: number, content: string): string[] {
  const linked = db
    .prepare<[number], string>('SELECT name FROM entities JOIN fact_entities USING (entity_id) WHERE fact_id = ?')
    .pluck();
  for (const name of linked.get(factId) === undefined ? findNames(content) : []) {
    const id = findEntity(db, name) ?? createEntity(db, name);
    if (id) db.prepare('INSERT OR IGNORE INTO fact_entities (fact_id, entity_id) VALUES (?, ?)').run(factId, id);
  }
  return linked.all(factId);
}

/** A name can be any quoted part of a fact, so one that nothing else uses goes with it. */
export function unlinkEntities(db: Connection, factId: number): void {
  const ids = db.prepare('DELETE FROM fact_entities WHERE fact_id = ? RETURNING entity_id').pluck().all(factId);
  // The catalog plugin has more tables that point at entities, and tidies them itself.
  if (hasTable(db, 'meta')) return;
  const drop = db.prepare(`DELETE FROM entities WHERE entity_id = @id AND aliases = '' AND entity_type = 'unknown'
    AND NOT EXISTS (SELECT 1 FROM fact_entities WHERE entity_id = @id)`);
  for (const id of ids) drop.run({ id });
}

function findEntity(db: Connection, name: string): number | undefined {
  const first = (condition: string) =>
    db.prepare<[string], number>(`SELECT entity_id FROM entities WHERE ${condition}`).pluck().get(name);
  return first('name LIKE ?') ?? first("',' || aliases || ',' LIKE '%,' || ? || ',%'");
}

function createEntity(db: Connection, name: string): number | undefined {
  // The catalog plugin keeps only hashes of the names that its user deleted, so any new name might be one of them.
  if (hasTable(db, 'entity_tombstones') && db.prepare('SELECT 1 FROM entity_tombstones').get()) return undefined;
  return Number(db.prepare('INSERT INTO entities (name) VALUES (?)').run(name).lastInsertRowid);
}
