import { hasBearer, KEY, NOT_FOUND, Reply, WHEN, type Api, type Row, type Seen, type Shelf } from './server';

/** A scope is "project/user". An old server has only the plural paths for listing, storing and deleting. */
export function retainDbApi(shelf: Shelf, { old = false } = {}): Api {
  const scopeOf = ({ project, user_id }: Record<string, string>) => `${project}/${user_id}`;
  const memory = ({ id, text }: Row) => ({ id, content: text, type: 'factual', importance: 0.7, document_date: WHEN });
  const list = (scope: string) => ({ memories: shelf.in(scope).map(memory), count: shelf.in(scope).length });
  const store = ({ body }: Seen) => {
    const row = shelf.add(scopeOf(body), body.content);
    return new Reply(201, { success: true, memory_id: row.id, memory: memory(row), write_outcome: 'created' });
  };
  const remove = (_request: Seen, id: string) => (shelf.remove((row) => row.id === id) ? { success: true } : NOT_FOUND);
  const byAge: Api['routes'] = old
    ? {
        'GET /v1/memories': ({ query }) => list(scopeOf(query)),
        'POST /v1/memories': store,
        'DELETE /v1/memories/*': remove,
      }
    : {
        'GET /v1/memory/profile/*': ({ query }, user_id) => list(scopeOf({ ...query, user_id })),
        'POST /v1/memory': store,
        'DELETE /v1/memory/*': remove,
      };
  return {
    accepts: (request) => hasBearer(request) && request.headers['x-api-key'] === KEY,
    routes: {
      ...byAge,
      'POST /v1/memory/search': ({ body }) => ({
        results: shelf
          .matching(scopeOf(body), body.query, body.top_k)
          .map((row) => ({ memory: memory(row), similarity: 0.9 })),
      }),
      'POST /v1/context/query': ({ body }) => ({
        results: shelf.matching(scopeOf(body), body.query).map(({ text }) => ({ content: text })),
      }),
    },
  };
}
