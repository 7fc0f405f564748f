// What the plugin keeps beside a fact for its probe, related and reason: entities, a vector, and a bank per category.
import { hasVectorColumn, type Connection } from './database';
import { linkEntities } from './entities';
import type { Fact } from './search';
import { blend, factVector, fromBlob, toBlob } from './vectors';

/** Hermes waits while we write, and gives up after ten seconds. */
const TURN_MS = 200;

type Unindexed = Pick<Fact, 'id' | 'content' | 'category'>;

export function countUnindexed(db: Connection): number {
  const where = hasVectorColumn(db) ? 'WHERE hrr_vector IS NULL' : '';
  return db.prepare<[], number>(`SELECT count(*) FROM facts ${where}`).pluck().get() ?? 0;
}

/** Indexes the newest fact that has no vector, and then as many more as fit in one turn. Says how many. */
export function indexFacts(db: Connection, dim: number): number {
  const next = db.prepare<[number], Unindexed>(
    'SELECT fact_id AS id, content, category FROM facts WHERE hrr_vector IS NULL AND fact_id < ? ORDER BY fact_id DESC',
  );
  const categories: Unindexed['category'][] = [];
  const deadline = performance.now() + TURN_MS;
  for (let fact = next.get(Infinity); fact; fact = performance.now() < deadline ? next.get(fact.id) : undefined) {
    const vector = factVector(fact.content, linkEntities(db, fact.id, fact.content), dim);
    db.prepare('UPDATE facts SET hrr_vector = ? WHERE fact_id = ?').run(toBlob(vector), fact.id);
    categories.push(fact.category);
  }
  for (const category of new Set(categories)) rebuildBank(db, category, dim);
  return categories.length;
}

/** A bank is the blend of its category's vectors. */
export function rebuildBank(db: Connection, category: string | null, dim: number): void {
  const name = `cat:${category}`;
  const blobs = db.prepare<[string | null], Buffer>(
    "SELECT hrr_vector FROM facts WHERE category = ? AND typeof(hrr_vector) = 'blob'",
  );
  let count = 0;
  function* vectors() {
    for (const blob of blobs.pluck().iterate(category)) {
      const vector = fromBlob(blob, dim);
      if (!vector) continue;
      count++;
      yield vector;
    }
  }
  const bank = toBlob(blend(vectors(), dim));
  if (count === 0) return void db.prepare('DELETE FROM memory_banks WHERE bank_name = ?').run(name);
  db.prepare(
    `INSERT INTO memory_banks (bank_name, vector, dim, fact_count) VALUES (@name, @bank, @dim, @count)
      ON CONFLICT (bank_name) DO UPDATE SET vector = @bank, dim = @dim, fact_count = @count, updated_at = CURRENT_TIMESTAMP`,
  ).run({ name, bank, dim, count });
}
