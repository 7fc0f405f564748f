import { KEY, NOT_FOUND, Reply, slice, WHEN, type Api, type Row, type Seen, type Shelf } from './server';

// A scope is a user id.

const memory = ({ id, text, scope }: Row) => ({ id, memory: text, user_id: scope, metadata: null, created_at: WHEN });

function shared(shelf: Shelf) {
  return {
    search: ({ body }: Seen) => ({
      results: shelf
        .matching(body.filters.user_id, body.query, body.top_k)
        .map((row) => ({ ...memory(row), score: 0.7 })),
    }),
    add: ({ body }: Seen) => {
      const { content } = body.messages[0];
      return memory(shelf.add(body.user_id, body.infer === false ? content : `The user says: ${content}`));
    },
    remove: (_request: Seen, id: string) => (shelf.remove((row) => row.id === id) ? { message: 'Deleted' } : NOT_FOUND),
    removeAll: () => ({ message: `Deleted ${shelf.remove(() => true)}` }),
  };
}

export function mem0PlatformApi(shelf: Shelf): Api {
  const { search, add, remove, removeAll } = shared(shelf);
  return {
    accepts: ({ headers }) => headers.authorization === `Token ${KEY}`,
    routes: {
      'GET /v1/ping/': () => ({ status: 'ok', org_id: 'org', project_id: 'project', user_email: 'a@example.invalid' }),
      'POST /v3/memories/': ({ body, query }) => {
        const size = Number(query.page_size ?? 100);
        if (size > 200) return new Reply(400, { detail: 'page_size must be at most 200' });
        const all = shelf.in(body.filters.user_id);
        const { items, number, pages } = slice(all, query.page, size);
        const next = number < pages ? `/v3/memories/?page=${number + 1}` : null;
        return { count: all.length, next, previous: null, results: items.map(memory) };
      },
      'POST /v3/memories/search/': search,
      'POST /v3/memories/add/': (request) => ({ status: 'PENDING', event_id: `event-${add(request).id}` }),
      'GET /v1/event/*/': (_request, id) => ({ id, status: 'SUCCEEDED' }),
      'DELETE /v1/memories/*/': remove,
      'DELETE /v1/memories/+': removeAll,
    },
  };
}

export function mem0ServerApi(shelf: Shelf): Api {
  const { search, add, remove, removeAll } = shared(shelf);
  return {
    accepts: ({ headers }) => headers['x-api-key'] === KEY,
    routes: {
      'GET /memories': ({ query }) => ({
        results: shelf
          .in(query.user_id ?? '')
          .slice(0, Number(query.top_k))
          .map(memory),
      }),
      'POST /search': search,
      'POST /memories': (request) => ({ results: [{ ...add(request), event: 'ADD' }] }),
      'DELETE /memories/*': remove,
      'DELETE /memories/?': removeAll,
    },
  };
}
