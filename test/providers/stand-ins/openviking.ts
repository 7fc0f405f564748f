import { hasBearer, KEY, Reply, WHEN, type Api, type Row, type Seen, type Shelf } from './server';

const ok = (result: unknown) => ({ status: 'ok', result, time: 0.01 });
const error = (status: number, message: string) => new Reply(status, { status: 'error', error: { message } });
const SEARCHED = ['viking://user/ada/memories', 'viking://user/ada/peers/hermes/memories'];
const hasOnly = ({ body }: Seen, ...fields: string[]) => Object.keys(body).every((field) => fields.includes(field));

/** A scope is a memories folder. The key belongs to the user "ada". */
export function openVikingApi(shelf: Shelf): Api {
  const uriOf = (row: Row) => String(row.uri ?? `${row.scope}/events/mem_${row.id}.md`);
  return {
    accepts: (request) => request.path === '/health' || (hasBearer(request) && request.headers['x-api-key'] === KEY),
    routes: {
      'GET /health': () => ({ status: 'ok', healthy: true, version: '0.4.0', auth_mode: 'api_key' }),
      'GET /api/v1/system/status': () => ok({ initialized: true, user: 'ada' }),
      'GET /api/v1/fs/ls': ({ query: { uri = '', node_limit } }) => {
        if (shelf.in(uri).length === 0) return error(404, 'No such folder');
        const files = [`${uri}/.abstract.md`, ...shelf.in(uri).map(uriOf)];
        const nodes = [
          { uri: `${uri}/events`, isDir: true },
          ...files.map((file) => ({ uri: file, isDir: false, modTime: WHEN })),
        ];
        return ok(nodes.slice(0, Number(node_limit)));
      },
      'GET /api/v1/content/read': ({ query }) => {
        const row = shelf.rows.find((one) => uriOf(one) === query.uri);
        return row ? ok(row.text) : error(404, 'No such file');
      },
      'POST /api/v1/search/find': (request) => {
        if (!hasOnly(request, 'query', 'limit', 'target_uri', 'score_threshold', 'context_type'))
          return error(422, 'Unknown field');
        const found = SEARCHED.flatMap((scope) => shelf.matching(scope, request.body.query, request.body.limit));
        const memories = found.map((row) => ({ uri: uriOf(row), score: 0.55, abstract: row.text, level: 2 }));
        return ok({ memories, resources: [], skills: [], total: memories.length });
      },
      'POST /api/v1/content/write': (request) => {
        if (!hasOnly(request, 'uri', 'content', 'mode')) return error(422, 'Unknown field');
        const { uri, content } = request.body;
        if (!uri.startsWith('viking://user/ada/')) return error(400, 'That is not a user id');
        if (shelf.rows.some((row) => uriOf(row) === uri)) return error(409, 'It exists');
        shelf.add(uri.replace(/(?<=\/memories)\/.*/, ''), content, { uri });
        return ok({ written_bytes: Buffer.byteLength(content) });
      },
      'DELETE /api/v1/fs': ({ query: { uri = '' } }) =>
        ok({ uri, count: shelf.remove((row) => uriOf(row).startsWith(uri)) }),
    },
  };
}
