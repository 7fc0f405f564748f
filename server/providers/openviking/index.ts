import { z } from 'zod';
import { hasCode } from '@/server/rules/errors';
import { bearer, HttpClient, maybe, maybeText, unlessNotFound } from '../http';
import { nameFor, pageOf, sameText } from '../memories';
import type { Site } from '../site';
import type { Adapter, Memory, Provider } from '../types';
import { readOpenVikingSettings } from './config';
import { hit, recallBlock } from './recall';

const NODE_LIMIT = 1000;
const READS_AT_ONCE = 10;
const KINDS = ['memories', 'resources'] as const;
/** One Markdown file inside a memories folder. A name with a leading dot is a summary that the server generates. */
const MEMORY_FILE = /^viking:\/\/user\/(?:[^/.][^/]*\/)*memories\/(?:[^/.][^/]*\/)*[^/.][^/]*\.md$/;

const wrapped = <Result extends z.ZodType>(result: Result) => z.object({ status: z.literal('ok'), result });
const nodes = z.array(z.object({ uri: z.string(), isDir: z.boolean(), modTime: maybeText }));
const hits = maybe(z.array(hit));

export function openOpenViking(site: Site): Provider {
  const settings = readOpenVikingSettings(site);
  const [key, agent] = [settings.key.value, settings.agent.value];
  const tenant = { 'X-OpenViking-Account': settings.account.value, 'X-OpenViking-User': settings.user.value };
  const identity = key ? { 'X-API-Key': key, Authorization: bearer(key) } : tenant;
  const headers = { ...identity, 'X-OpenViking-Actor-Peer': agent };
  const http = new HttpClient({ name: 'openviking', site, endpoint: settings.endpoint.value, key, headers });

  // A key names its user, unless the server is in trusted mode. Such a server says so, and has done nothing.
  const call: HttpClient['call'] = (...request) =>
    http.call(...request).catch((error: unknown) => {
      if (!hasCode(error, 'provider_http_error') || !error.details.reason.startsWith('Trusted mode')) throw error;
      Object.assign(headers, tenant);
      return http.call(...request);
    });
  const status = () => call('GET', '/api/v1/system/status', wrapped(z.object({ user: maybeText })));
  const read = async (uri: string) =>
    (await unlessNotFound(call('GET', '/api/v1/content/read', wrapped(z.string()), { query: { uri } })))?.result;

  /** The folder that Hermes writes to comes first. Without a peer of its own, it recalls from every peer's. */
  async function folders(): Promise<string[]> {
    const root = `viking://user/${(await status()).result.user ?? settings.user.value}`;
    return agent ? [`${root}/peers/${agent}/memories`, `${root}/memories`] : [`${root}/memories`, `${root}/peers`];
  }

  async function uriFor(text: string): Promise<string> {
    return `${(await folders())[0]}/preferences/mem_${nameFor(text)}.md`;
  }

  async function find(body: object) {
    const schema = wrapped(z.object({ memories: hits, resources: hits }));
    const { result } = await call('POST', '/api/v1/search/find', schema, { body });
    return KINDS.flatMap((kind) => (result[kind] ?? []).map((one) => ({ ...one, kind })));
  }

  const adapter: Adapter = {
    async health() {
      const schema = z.object({ healthy: maybe(z.boolean()), version: maybeText });
      const { healthy, version } = await http.call('GET', '/health', schema);
      if (healthy === false) throw http.fail.reported('the server says that it is not healthy');
      await status();
      return { version };
    },
    async list(page) {
      const listings = await Promise.all(
        (await folders()).map(async (uri) => {
          const query = { uri, recursive: true, output: 'original', node_limit: NODE_LIMIT };
          return (await unlessNotFound(call('GET', '/api/v1/fs/ls', wrapped(nodes), { query })))?.result ?? [];
        }),
      );
      const files = listings.flat().filter(({ uri, isDir }) => !isDir && isMemory(uri));
      const { items: wanted, ...paging } = pageOf(files, page);
      const items: Memory[] = [];
      for (let start = 0; start < wanted.length; start += READS_AT_ONCE) {
        const batch = wanted.slice(start, start + READS_AT_ONCE).map(async ({ uri, modTime }) => {
          const [text, kind] = [await read(uri), uri.split('/').at(-2)];
          return text === undefined ? [] : { id: uri, text, kind, createdAt: modTime, deletable: true };
        });
        items.push(...(await Promise.all(batch)).flat());
      }
      return { ...paging, items, truncated: listings.some((listing) => listing.length >= NODE_LIMIT) };
    },
    async search(query, limit) {
      const found = (await find({ query, limit })).sort((a, b) => (b.score ?? 0) - (a.score ?? 0)).slice(0, limit);
      return found.map(({ uri, abstract = '', score, kind }) => {
        return { id: uri, text: abstract, kind, score, deletable: isMemory(uri) };
      });
    },
    async store(content) {
      const body = { uri: await uriFor(content), content, mode: 'create' };
      await call('POST', '/api/v1/content/write', wrapped(z.unknown()), { body, seconds: 30 });
    },
    async find(text) {
      const uri = await uriFor(text);
      return sameText((await read(uri)) ?? '', text) ? uri : undefined;
    },
    async delete(uri) {
      if (!isMemory(uri)) throw http.fail.badId(uri);
      // Deleting what is not there succeeds.
      if ((await read(uri)) === undefined) throw http.fail.noSuchMemory(uri);
      await http.remove(uri, 'DELETE', '/api/v1/fs', { query: { uri, recursive: false } });
    },
    recall: (query) => recallBlock(site, query, { find, read }),
  };
  // Hermes leaves it off until an endpoint is named, even the usual one.
  return { settings, missing: settings.endpoint.from ? [] : ['endpoint'], notes: [], adapter };
}

function isMemory(uri: string): boolean {
  return !/[?#%*\\\p{Cc}]/u.test(uri) && MEMORY_FILE.test(uri);
}
