import { hasBearer, NOT_FOUND, WHEN, type Api, type Row, type Shelf } from './server';

/** A scope is a bank. Each fact also yields an observation with the same words, which only recall returns. */
export function hindsightApi(shelf: Shelf): Api {
  const B = '/v1/default/banks/*';
  const fact = ({ id, text, document_id }: Row) => ({ id, text, type: 'world', date: WHEN, document_id });
  const clearBank = (_request: unknown, bank: string) => ({
    success: shelf.remove(({ scope }) => scope === bank) >= 0,
  });
  return {
    accepts: hasBearer,
    routes: {
      'GET /version': () => ({ api_version: '0.9.1', features: {} }),
      'GET /v1/default/banks': () => ({ banks: [] }),
      [`GET ${B}/memories/list`]: ({ query }, bank) => {
        const all = shelf.in(bank).filter((row) => !query.document_id || row.document_id === query.document_id);
        const [limit, offset] = [Number(query.limit ?? 100), Number(query.offset ?? 0)];
        return { items: all.slice(offset, offset + limit).map(fact), total: all.length, limit, offset };
      },
      [`POST ${B}/memories/recall`]: ({ body }, bank) => {
        const isShown = ({ tags }: Row) =>
          !body.tags || (tags ? body.tags.some((tag) => tags.includes(tag)) : !body.tags_match.endsWith('_strict'));
        const facts = shelf
          .matching(bank, body.query, 100)
          .filter(isShown)
          .map((row) => ({ ...fact(row), scores: { final: 0.8 } }));
        const derived = facts.map((one) => ({ ...one, id: `o-${one.id}`, type: 'observation' }));
        return { results: body.types?.includes('observation') ? derived : facts };
      },
      [`POST ${B}/memories`]: ({ body }, bank_id) => {
        for (const { content, document_id, tags } of body.items) shelf.add(bank_id, content, { document_id, tags });
        return { success: true, bank_id, items_count: body.items.length, async: Boolean(body.async) };
      },
      [`GET ${B}/documents/*`]: (_request, bank_id, id) => {
        const row = shelf.in(bank_id).find(({ document_id }) => document_id === id);
        return row
          ? { id, bank_id, original_text: row.text, tags: row.tags ?? [], memory_unit_count: 1, created_at: WHEN }
          : NOT_FOUND;
      },
      [`PATCH ${B}/memories/*`]: ({ body }, bank, id) =>
        body.state === 'invalidated' && shelf.remove((row) => row.scope === bank && row.id === id)
          ? { id, state: 'invalidated' }
          : NOT_FOUND,
      [`DELETE ${B}/memories/?`]: clearBank,
    },
  };
}
