import { setTimeout as sleep } from 'node:timers/promises';
import { resolveInProfile } from '@/server/hermes/spill-files';
import { statOf } from '@/server/system/read-file';
import { failuresOf } from '../failures';
import { bullets, section } from '../memories';
import { firstOf, numberIn, type Site } from '../site';
import { PAGE_SIZE, type Adapter, type Memory, type Provider } from '../types';
import { FactFile, hasTable, type Connection } from './database';
import { unlinkEntities } from './entities';
import { countUnindexed, indexFacts, rebuildBank } from './fact-index';
import { FACT_COLUMNS, searchFacts, searchLikePlugin, tagsFor, type Fact } from './search';

const SECTION = 'plugins.hermes-memory-store';
const RECALLED = 5;
const BUSY_SECONDS = 10;
const MAX_DIM = 1 << 20;
/** Longer than SQLite's longest wait between tries, so that a waiting Hermes gets its turn. */
const PAUSE_MS = 120;
/** Checking reads the whole file, and the server waits meanwhile. */
const MAX_CHECKED_BYTES = 64 * 1024 * 1024;

export function openHolographic(site: Site): Provider {
  const facts = factFileOf(site);
  const fail = failuresOf('holographic');
  const trust = (name: string, fallback: number) => numberIn(site.config.get(`${SECTION}.${name}`), 0, 1, fallback);
  const minTrust = trust('min_trust_threshold', 0.3);
  const dim = Math.trunc(numberIn(site.config.get(`${SECTION}.hrr_dim`), 1, MAX_DIM, 1024));

  const adapter: Adapter = {
    async health() {
      const count = await facts.read((db) => {
        const isSmall = (statOf(facts.file)?.size ?? 0) <= MAX_CHECKED_BYTES;
        const verdict = isSmall ? String(db.pragma('quick_check(1)', { simple: true })) : 'ok';
        if (verdict !== 'ok') throw facts.unreadable(verdict);
        return countFacts(db);
      });
      return { count: count ?? 0 };
    },
    async list(page) {
      const sql = `SELECT ${FACT_COLUMNS} FROM facts ORDER BY trust_score DESC, fact_id DESC LIMIT ? OFFSET ?`;
      const listed = await facts.read((db) => {
        const rows = db.prepare<number[], Fact>(sql).all(PAGE_SIZE, (page - 1) * PAGE_SIZE);
        const total = countFacts(db);
        return { items: rows.map(toMemory), total, unindexed: countUnindexed(db), hasMore: page * PAGE_SIZE < total };
      });
      return listed ?? { items: [], total: 0, unindexed: 0, hasMore: false };
    },
    async search(query, limit) {
      const found = (await facts.read((db) => searchFacts(db, query, 0))) ?? [];
      return found.slice(0, limit).map((fact) => ({ ...toMemory(fact), score: fact.score }));
    },
    async store(text, target) {
      const sql = `INSERT INTO facts (content, category, tags, trust_score) VALUES (?, ?, ?, ?)
        ON CONFLICT (content) DO UPDATE SET trust_score = max(coalesce(trust_score, 0), excluded.trust_score)`;
      const category = target === 'user' ? 'user_pref' : 'general';
      await facts.write((db) => {
        db.prepare(sql).run(text.trim(), category, tagsFor(text), trust('default_trust', 0.5));
        indexFacts(db, dim);
      });
    },
    async reindex() {
      let indexed = 0;
      while (await facts.read(countUnindexed)) {
        if (indexed > 0) await sleep(PAUSE_MS);
        indexed += await facts.write((db) => indexFacts(db, dim));
      }
      return indexed;
    },
    async find(text) {
      // Recall skips a fact that is trusted too little, so that does not count as held.
      const sql = 'SELECT fact_id FROM facts WHERE content = ? AND trust_score >= ?';
      const id = await facts.read((db) => db.prepare<[string, number], number>(sql).pluck().get(text.trim(), minTrust));
      return id?.toString();
    },
    async delete(id) {
      if (!/^\d{1,15}$/.test(id)) throw fail.badId(id);
      if (!statOf(facts.file)) throw fail.noSuchMemory(id);
      await facts.write((db) => {
        unlinkEntities(db, Number(id));
        const remove = db.prepare<[number], string | null>('DELETE FROM facts WHERE fact_id = ? RETURNING category');
        const category = remove.pluck().get(Number(id));
        if (category === undefined) throw fail.noSuchMemory(id);
        rebuildBank(db, category, dim);
      });
    },
    async recall(query) {
      const found = (await facts.read((db) => searchFacts(db, query, minTrust))) ?? [];
      const lines = found.slice(0, RECALLED).map((fact) => `[${fact.trust.toFixed(1)}] ${fact.content}`);
      return section('## Holographic Memory', bullets(lines));
    },
    async recallStored(text) {
      const search = site.options.usedByHermes ? searchLikePlugin : searchFacts;
      const found = (await facts.read((db) => search(db, text, minTrust))) ?? [];
      return bullets(found.slice(0, RECALLED).map(({ content }) => content));
    },
  };
  return {
    settings: { file: { ...firstOf([site.configKey(`${SECTION}.db_path`)]), value: facts.file } },
    missing: [],
    leavesMachine: 'no',
    notes: ['chinese_substrings'],
    adapter,
  };
}

export function factFileOf(site: Site): FactFile {
  const named = site.configKey(`${SECTION}.db_path`).value ?? 'memory_store.db';
  return new FactFile(resolveFactPath(site, named), site.timeoutMs(BUSY_SECONDS));
}

export function resolveFactPath({ options: { profile, env } }: Site, named: string): string {
  const expanded = named.replace(/\$HERMES_HOME|\$\{HERMES_HOME\}/g, () => profile.path);
  return resolveInProfile(profile, expanded, env);
}

/** Whether a fact has this text, or the catalog plugin's history of a fact does. */
export async function factsHold(facts: FactFile, text: string): Promise<boolean> {
  const holds = (db: Connection, table: string) =>
    hasTable(db, table) && db.prepare(`SELECT 1 FROM ${table} WHERE instr(content, ?) LIMIT 1`).get(text) !== undefined;
  return (await facts.read((db) => holds(db, 'facts') || holds(db, 'fact_versions'))) ?? false;
}

function countFacts(db: Connection): number {
  return db.prepare<[], number>('SELECT count(*) FROM facts').pluck().get() ?? 0;
}

function toMemory({ id, content, category, createdAt }: Fact): Memory {
  const time = createdAt?.replace(/^(\S+) ([\d:]+)$/, '$1T$2Z');
  return { id: String(id), text: content, kind: category ?? undefined, createdAt: time, deletable: true };
}
