import { z } from 'zod';
import { asFlag } from '@/server/hermes/memory-settings';
import { leavesFor } from './endpoint';
import { bearer, HttpClient, maybe, unlessNotFound } from './http';
import { bullets, nameFor, pageOf, sameText, section } from './memories';
import { firstOf, jsonKey, type Site } from './site';
import type { Adapter, Memory, Provider } from './types';

const LOCAL = 'http://127.0.0.1:1933';
const NODE_LIMIT = 1000;
const READS_AT_ONCE = 10;
const RECALLED = 10;
/** One Markdown file inside a memories folder. A name with a leading dot is a summary that the server generates. */
const MEMORY_FILE = /^viking:\/\/user\/(?:[^/.][^/]*\/)*memories\/(?:[^/.][^/]*\/)*[^/.][^/]*\.md$/;

const wrapped = <Result extends z.ZodType>(result: Result) => z.object({ status: z.literal('ok'), result });
const nodes = z.array(z.object({ uri: z.string(), isDir: z.boolean(), modTime: maybe(z.string()) }));
const hits = maybe(z.array(z.object({ uri: z.string(), score: maybe(z.number()), abstract: maybe(z.string()) })));

export function openOpenViking(site: Site): Provider {
  const settings = readSettings(site);
  const [key, agent] = [settings.key.value, settings.agent.value];
  const identity = key
    ? { 'X-API-Key': key, Authorization: bearer(key) }
    : { 'X-OpenViking-Account': settings.account.value, 'X-OpenViking-User': settings.user.value };
  const headers = { ...identity, 'X-OpenViking-Actor-Peer': agent };
  const http = new HttpClient({ name: 'openviking', site, endpoint: settings.endpoint.value, key, headers });
  const status = () => http.call('GET', '/api/v1/system/status', wrapped(z.object({ user: maybe(z.string()) })));
  const read = async (uri: string) =>
    (await unlessNotFound(http.call('GET', '/api/v1/content/read', wrapped(z.string()), { query: { uri } })))?.result;

  /** The folder that Hermes writes to comes first. With a key, only the server knows who the user is. */
  async function folders(): Promise<string[]> {
    const own = `viking://user/${(await status()).result.user ?? settings.user.value}/memories`;
    if (!agent) return [own];
    const peer = `viking://user/peers/${agent}/memories`;
    return site.options.earlyHermes ? [peer, own] : [own, peer];
  }

  async function uriFor(text: string): Promise<string> {
    return `${(await folders())[0]}/preferences/mem_${nameFor(text)}.md`;
  }

  async function search(query: string, limit: number): Promise<Memory[]> {
    const schema = wrapped(z.object({ memories: hits, resources: hits }));
    const { result } = await http.call('POST', '/api/v1/search/find', schema, { body: { query, limit } });
    return (['memories', 'resources'] as const)
      .flatMap((kind) => (result[kind] ?? []).map((hit) => ({ ...hit, kind })))
      .sort((a, b) => (b.score ?? 0) - (a.score ?? 0))
      .slice(0, limit)
      .map(({ uri, abstract = '', score, kind }) => ({
        id: uri,
        text: abstract,
        kind,
        score,
        deletable: isMemory(uri),
      }));
  }

  const adapter: Adapter = {
    async health() {
      const schema = z.object({ healthy: maybe(z.boolean()), version: maybe(z.string()) });
      const { healthy, version } = await http.call('GET', '/health', schema);
      if (healthy === false) throw http.fail.reported('the server says that it is not healthy');
      await status();
      return { version };
    },
    async list(page) {
      const listings = await Promise.all(
        (await folders()).map(async (uri) => {
          const query = { uri, recursive: true, output: 'original', node_limit: NODE_LIMIT };
          return (await unlessNotFound(http.call('GET', '/api/v1/fs/ls', wrapped(nodes), { query })))?.result ?? [];
        }),
      );
      const files = listings.flat().filter(({ uri, isDir }) => !isDir && isMemory(uri));
      const { items: wanted, ...paging } = pageOf(files, page);
      const items: Memory[] = [];
      for (let start = 0; start < wanted.length; start += READS_AT_ONCE) {
        const batch = wanted.slice(start, start + READS_AT_ONCE).map(async ({ uri, modTime }) => {
          const text = await read(uri);
          return text === undefined
            ? []
            : { id: uri, text, kind: uri.split('/').at(-2), createdAt: modTime, deletable: true };
        });
        items.push(...(await Promise.all(batch)).flat());
      }
      return { ...paging, items, truncated: listings.some((listing) => listing.length >= NODE_LIMIT) };
    },
    search,
    async store(content) {
      const body = { uri: await uriFor(content), content, mode: 'create' };
      await http.call('POST', '/api/v1/content/write', wrapped(z.unknown()), { body, seconds: 30 });
    },
    async find(text) {
      const uri = await uriFor(text);
      return sameText((await read(uri)) ?? '', text) ? uri : undefined;
    },
    async delete(uri) {
      if (!isMemory(uri)) throw http.fail.badId(uri);
      await http.remove(uri, 'DELETE', '/api/v1/fs', { query: { uri, recursive: false } });
    },
    async recall(query) {
      const found = (await search(query, RECALLED)).filter(({ text }) => text !== '');
      const lines = found.map(({ id, text, score = 0 }) => `[${score.toFixed(2)}] ${text} (${id})`);
      return section('## OpenViking Context', bullets(lines));
    },
  };
  return {
    settings,
    // Hermes leaves it off until an endpoint is named, even the usual one.
    missing: settings.endpoint.from ? [] : ['endpoint'],
    leavesMachine: leavesFor(settings.endpoint.value),
    notes: [],
    adapter,
  };
}

function readSettings(site: Site) {
  const linked = asFlag(site.config.get('memory.openviking.use_ovcli_config'), false);
  const cli = linked ? site.jsonFile(site.inUserHome('.openviking', 'ovcli.conf')) : undefined;
  const setting = (name: string, cliNames: string[], fallback?: string) => {
    const variable = site.variable(`OPENVIKING_${name.toUpperCase()}`);
    const fromCli = cli ? cliNames.map((cliName) => jsonKey(cli, cliName)) : [];
    const fromConfig = name === 'api_key' ? [] : [site.configKey(`memory.openviking.${name}`)];
    // The variable outranks the rest, and ovcli.conf belongs to another program.
    return { ...firstOf([variable, ...fromCli, ...fromConfig], { fallback }), writeTo: variable.place };
  };
  return {
    key: setting('api_key', ['api_key']),
    endpoint: setting('endpoint', ['url'], LOCAL),
    account: setting('account', ['account', 'account_id'], 'default'),
    user: setting('user', ['user', 'user_id'], 'default'),
    agent: setting('agent', ['actor_peer_id', 'agent_id'], site.options.earlyHermes ? 'hermes' : undefined),
  };
}

function isMemory(uri: string): boolean {
  return !/[?#%*\\\p{Cc}]/u.test(uri) && MEMORY_FILE.test(uri);
}
