import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { HttpClient, maybeNumber, maybeText } from './http';
import { bullets, findVerbatim, pageOf, section } from './memories';
import { firstOf, jsonKey, readOnly, type Site } from './site';
import { PAGE_SIZE, type Adapter, type Memory, type Provider } from './types';

const PLATFORM = 'https://api.mem0.ai';
/** Hermes takes it for no user at all, even when it is written out. */
const DEFAULT_USER = 'hermes-user';
const RECALLED = 10;
const SELF_HOSTED_MAX = 1000;
const EVENT_POLLS = 10;
const EVENT_POLL_MS = 500;

const memory = z
  .object({ id: z.string(), memory: z.string(), score: maybeNumber, created_at: maybeText })
  .transform(({ id, memory, score, created_at }): Memory => {
    return { id, text: memory, score, createdAt: created_at, deletable: true };
  });
const results = z.object({ results: z.array(memory) });
const added = z.object({ results: z.array(z.unknown()) });
const event = z.object({ status: maybeText, event_id: maybeText });

type Mem0Scope = Record<'user_id' | 'agent_id', string | undefined>;

export function openMem0(site: Site): Provider {
  const file = site.jsonFile(site.inProfile('mem0.json'));
  const setting = (name: string, fallback?: string) => {
    const variable = site.variable(`MEM0_${name.toUpperCase()}`);
    return firstOf([jsonKey(file, name), variable], { fallback, preferred: variable });
  };
  const [key, endpoint, mode] = [setting('api_key'), setting('host', PLATFORM), readOnly(setting('mode', 'platform'))];
  const [user, agent] = [setting('user_id', DEFAULT_USER), setting('agent_id', 'hermes')];
  if (mode.value === 'oss')
    return {
      settings: { mode, user, agent },
      missing: [],
      leavesMachine: 'depends',
      notes: ['in_process'],
      adapter: {},
    };

  const selfHosted = endpoint.from !== undefined;
  const headers = selfHosted ? { 'X-API-Key': key.value } : { Authorization: `Token ${key.value}` };
  const http = new HttpClient({ name: 'mem0', site, endpoint: endpoint.value, key: key.value, headers });
  const scope = { user_id: site.options.user ?? user.value, agent_id: agent.value };
  return {
    settings: { key, endpoint, mode: selfHosted ? { value: 'self-hosted' } : mode, user, agent },
    missing: key.value || selfHosted ? [] : ['key'],
    notes: user.value === DEFAULT_USER ? ['gateway_users'] : [],
    hiddenBy: (chat) => (chat.user !== undefined && user.value === DEFAULT_USER ? 'user_id' : undefined),
    adapter: selfHosted ? selfHostedAdapter(http, scope) : platformAdapter(http, scope),
  };
}

/** The platform redirects a path that lacks its final slash. */
function platformAdapter(http: HttpClient, scope: Mem0Scope): Adapter {
  const filters = { user_id: scope.user_id };
  return withRecall({
    health: () => http.call('GET', '/v1/ping/', z.object({ status: z.literal('ok') })).then(() => ({})),
    async list(page) {
      const schema = results.extend({ count: maybeNumber, next: maybeText });
      const call = { query: { page, page_size: PAGE_SIZE }, body: { filters } };
      const reply = await http.call('POST', '/v3/memories/', schema, call);
      // "next" is an address of the server's choosing, so the key does not go there: it only says that there is more.
      return { items: reply.results, total: reply.count, hasMore: Boolean(reply.next) };
    },
    async search(query, top_k) {
      const body = { query, filters, top_k, rerank: false };
      return (await http.call('POST', '/v3/memories/search/', results, { body })).results;
    },
    async store(text) {
      const first = await http.call('POST', '/v3/memories/add/', event, { body: addBody(text, scope), seconds: 30 });
      let { status } = first;
      // An event that failed is an error inside a 200, which the client throws.
      for (let poll = 0; poll < EVENT_POLLS && first.event_id && status !== 'SUCCEEDED'; poll++) {
        if (poll > 0) await sleep(EVENT_POLL_MS);
        ({ status } = await http.call('GET', `/v1/event/${encodeURIComponent(first.event_id)}/`, event));
      }
    },
    delete: async (id) => http.remove(id, 'DELETE', `/v1/memories/${http.segment(id)}/`),
  });
}

function selfHostedAdapter(http: HttpClient, scope: Mem0Scope): Adapter {
  const { user_id } = scope;
  const newest = async (top_k: number) =>
    (await http.call('GET', '/memories', results, { query: { user_id, top_k } })).results;
  return withRecall({
    health: () => newest(1).then(() => ({})),
    async list(page) {
      const all = await newest(SELF_HOSTED_MAX);
      return { ...pageOf(all, page), truncated: all.length >= SELF_HOSTED_MAX };
    },
    async search(query, top_k) {
      return (await http.call('POST', '/search', results, { body: { query, filters: { user_id }, top_k } })).results;
    },
    store: (text) => http.call('POST', '/memories', added, { body: addBody(text, scope), seconds: 30 }),
    delete: async (id) => http.remove(id, 'DELETE', `/memories/${http.segment(id)}`),
  });
}

function withRecall(adapter: Adapter & Required<Pick<Adapter, 'search'>>): Adapter {
  return {
    ...adapter,
    find: (text) => findVerbatim(adapter, text),
    async recall(query) {
      const found = await adapter.search(query, RECALLED);
      return section('## Mem0 Memory', bullets(found.map(({ text }) => text)));
    },
  };
}

/** Without `infer: false`, a language model would decide what to keep of the text. */
function addBody(content: string, { user_id, agent_id }: Mem0Scope) {
  return { messages: [{ role: 'user', content }], user_id, agent_id, infer: false };
}
