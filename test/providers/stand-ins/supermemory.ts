import { hasBearer, NOT_FOUND, Reply, slice, WHEN, type Api, type Row, type Shelf } from './server';

/** A scope is a container tag or namespace. Each document yields one memory, under an id of its own. */
export function supermemoryApi(shelf: Shelf): Api {
  const memory = ({ id, text }: Row) => ({ id: `mem-${id}`, memory: text, similarity: 0.62, metadata: null });
  const profile = (scope: string) => ({
    profile: { static: shelf.in(scope).flatMap((row) => (row.isStatic ? row.text : [])), dynamic: [] },
  });
  const paged = (scope: string, page: unknown, limit = 10) => {
    const { items, number, pages } = slice(shelf.in(scope), page, Math.min(limit, 100));
    return { items, pagination: { currentPage: number, totalItems: shelf.in(scope).length, totalPages: pages } };
  };
  const forget = (scope: string, id: string) => shelf.remove((row) => row.scope === scope && `mem-${row.id}` === id);
  return {
    accepts: hasBearer,
    routes: {
      'POST /v4/profile': ({ body: { containerTag, q } }) => {
        const results = shelf.matching(containerTag, q).map(memory);
        return { ...profile(containerTag), ...(q && { searchResults: { results, total: results.length, timing: 1 } }) };
      },
      'POST /v4/search': ({ body }) => {
        const results = shelf
          .matching(body.containerTag, body.q, body.limit)
          .map((row) => ({ ...memory(row), updatedAt: WHEN }));
        return { results, total: results.length, timing: 1 };
      },
      'POST /v3/documents': ({ body }) => ({
        id: shelf.add(body.containerTag ?? body.containerTags[0], body.content).id,
        status: 'queued',
      }),
      'POST /v3/documents/list': ({ body }) => {
        const { items, pagination } = paged(body.containerTags[0], body.page, body.limit);
        const memories = items.map(({ id, text, status = 'done' }) => {
          return {
            id,
            status,
            title: null,
            summary: null,
            createdAt: WHEN,
            ...(body.includeContent && { content: text }),
          };
        });
        return { memories, pagination };
      },
      'DELETE /v3/documents/bulk': () => ({ deletedCount: shelf.remove(() => true) }),
      'DELETE /v3/documents/*': (_request, id) => (shelf.remove((row) => row.id === id) ? new Reply(204) : NOT_FOUND),
      'DELETE /v4/memories': ({ body }) =>
        forget(body.containerTag, body.id) ? { id: body.id, forgotten: true } : NOT_FOUND,

      'POST /ns/*/profile': (_request, scope) => profile(scope),
      'POST /ns/*/search': ({ body }, scope) => ({
        results: shelf
          .matching(scope, body.query, body.limit)
          .map((row) => ({ ...memory(row), system: { updatedAt: WHEN } })),
        searchTime: 1,
      }),
      'POST /ns/*/document': ({ body }, scope) => ({ id: shelf.add(scope, body.content).id }),
      'POST /ns/*/list/memories': ({ query }, scope) => {
        const { items, pagination } = paged(scope, query.page, Number(query.limit ?? 10));
        return { memories: items.map(memory), documents: [], chunks: [], pagination };
      },
      // It answers 200 even when nothing was deleted.
      'DELETE /ns/*/memories': ({ body: { ids } }, scope) =>
        forget(scope, ids[0])
          ? { count: 1, matches: [{ id: ids[0] }], errors: [] }
          : { count: 0, matches: [], errors: [{ id: ids[0], error: 'Memory not found' }] },
    },
  };
}
