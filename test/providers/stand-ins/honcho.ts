import { hasBearer, NOT_FOUND, Reply, slice, WHEN, type Api, type Row, type Seen, type Shelf } from './server';

/** A scope is "workspace/observer/observed". */
export function honchoApi(shelf: Shelf): Api {
  const scopeOf = (workspace: string, pair: Record<string, string>) =>
    `${workspace}/${pair.observer_id}/${pair.observed_id}`;
  const conclusion = ({ id, text, scope }: Row) => {
    const [, observer_id, observed_id] = scope.split('/');
    return { id, content: text, observer_id, observed_id, session_id: null, level: 'explicit', created_at: WHEN };
  };
  const entity = (id: string) => ({ id, workspace_id: 'any', metadata: {}, configuration: {}, created_at: WHEN });
  const paged = (all: unknown[], { query }: Seen) => {
    const size = Number(query.size ?? 50);
    if (size > 100) return new Reply(422, { detail: [{ msg: 'size must be at most 100' }] });
    const { items, number, pages } = slice(all, query.page, size);
    return { items, total: all.length, page: number, size, pages };
  };
  const peers = new Set();
  const W = '/v3/workspaces/*';
  return {
    accepts: hasBearer,
    routes: {
      'POST /v3/workspaces': ({ body }) => entity(body.id),
      [`POST ${W}/peers`]: ({ body }) => peers.add(body.id) && entity(body.id),
      [`POST ${W}/peers/list`]: (request) =>
        paged([...new Set(shelf.rows.flatMap(({ scope }) => scope.split('/').slice(1)))].map(entity), request),
      [`POST ${W}/conclusions/list`]: (request, workspace) =>
        paged(shelf.in(scopeOf(workspace, request.body.filters)).map(conclusion), request),
      [`POST ${W}/conclusions/query`]: ({ body }, workspace) =>
        shelf.matching(scopeOf(workspace, body.filters), body.query, body.top_k).map(conclusion),
      [`POST ${W}/conclusions`]: ({ body }, workspace) => {
        const isKnown = (peer) => peers.has(peer) || shelf.rows.some(({ scope }) => scope.split('/').includes(peer));
        if (!body.conclusions.every((one) => isKnown(one.observer_id) && isKnown(one.observed_id))) return NOT_FOUND;
        const made = body.conclusions.map((one: Row & Record<string, string>) =>
          shelf.add(scopeOf(workspace, one), one.content),
        );
        return new Reply(201, made.map(conclusion));
      },
      [`DELETE ${W}/conclusions/*`]: (_request, _workspace, id) =>
        shelf.remove((row) => row.id === id) ? new Reply(204) : NOT_FOUND,
      [`GET ${W}/peers/*/context`]: ({ query }, workspace, peer_id) => {
        const found = shelf.matching(`${workspace}/${peer_id}/${query.target}`, query.search_query);
        const representation = found.map(({ text }) => text).join('\n');
        return { peer_id, target_id: query.target, representation, peer_card: null };
      },
    },
  };
}
