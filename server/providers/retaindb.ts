import path from 'node:path';
import { z } from 'zod';
import { truncate } from '@/server/rules/text';
import { bearer, HttpClient, maybeNumber, maybeText, unlessNotFound } from './http';
import { bullets, findVerbatim, pageOf } from './memories';
import { firstOf, type Site } from './site';
import type { Adapter, Memory, Provider } from './types';

const CLOUD = 'https://api.retaindb.com';
const MAX_RESULTS = 20;
const OLD_LIST_LIMIT = 200;
const RECALL = { items: 5, chars: 320, tokens: 1200 };

const memory = z
  .object({ id: z.string(), content: z.string(), type: maybeText, document_date: maybeText })
  .transform(({ id, content, type, document_date }): Memory => {
    // A write that is still queued is listed under a placeholder.
    return { id, text: content, kind: type, createdAt: document_date, deletable: !id.startsWith('pending:') };
  });
const memories = z.object({ memories: z.array(memory) });
const hits = z.object({ results: z.array(z.object({ memory, similarity: maybeNumber })) });
const context = z.object({ results: z.array(z.object({ content: maybeText })) });

export function openRetainDb(site: Site): Provider {
  const setting = (name: string, fallback: string) =>
    firstOf([site.variable(`RETAINDB_${name.toUpperCase()}`), site.configKey(`memory.retaindb.${name}`)], { fallback });
  const folder = path.basename(site.options.profile.path);
  const settings = {
    key: firstOf([site.variable('RETAINDB_API_KEY')]),
    endpoint: setting('base_url', CLOUD),
    project: setting('project', folder === '.hermes' ? 'default' : `hermes-${folder}`),
    user: { value: 'default' },
  };
  const key = settings.key.value?.replace(/^Bearer\s+/, '');
  const headers = { Authorization: bearer(key), 'X-API-Key': key };
  const http = new HttpClient({ name: 'retaindb', site, endpoint: settings.endpoint.value, key, headers });
  const scope = { project: settings.project.value, user_id: site.options.user ?? settings.user.value };

  // Older servers have only /v1/memories. A 404 shows that nothing happened, so trying there is safe even for a store.
  async function everything(): Promise<{ all: Memory[]; truncated: boolean }> {
    const route = `/v1/memory/profile/${http.scope('user', scope.user_id)}`;
    const query = { project: scope.project, include_pending: true };
    const current = await unlessNotFound(http.call('GET', route, memories, { query }));
    if (current) return { all: current.memories, truncated: false };
    const old = await http.call('GET', '/v1/memories', memories, { query: { ...scope, limit: OLD_LIST_LIMIT } });
    return { all: old.memories, truncated: old.memories.length >= OLD_LIST_LIMIT };
  }

  async function relevantTo(query: string): Promise<string[]> {
    const body = { ...scope, query, session_id: 'memdesk', include_memories: true, max_tokens: RECALL.tokens };
    return (await http.call('POST', '/v1/context/query', context, { body })).results.map(({ content = '' }) => content);
  }

  const adapter: Adapter = {
    health: async () => ({ count: (await everything()).all.length }),
    async list(page) {
      const { all, truncated } = await everything();
      return { ...pageOf(all, page), truncated };
    },
    async search(query, limit) {
      const body = { ...scope, query, top_k: Math.min(limit, MAX_RESULTS), include_pending: true };
      const { results } = await http.call('POST', '/v1/memory/search', hits, { body });
      return results.map((hit) => ({ ...hit.memory, score: hit.similarity }));
    },
    async store(content) {
      const body = { ...scope, content, memory_type: 'factual', importance: 0.7, write_mode: 'sync' };
      const post = (route: string) => http.call('POST', route, z.object({}), { body, seconds: 30 });
      if (!(await unlessNotFound(post('/v1/memory')))) await post('/v1/memories');
    },
    find: (text) => findVerbatim(adapter, text, ({ deletable }) => deletable),
    async delete(id) {
      if (id.startsWith('pending:')) throw http.fail.badId(id);
      const done = await unlessNotFound(http.call('DELETE', `/v1/memory/${http.segment(id)}`, z.unknown()));
      if (done === undefined) await http.remove(id, 'DELETE', `/v1/memories/${http.segment(id)}`);
    },
    // The newest memories are shown whatever is asked, but only until there are newer ones.
    recallStored: async (text) => bullets(shortlist(await relevantTo(text))),
    async recall(query) {
      const [{ all }, found] = await Promise.all([everything(), relevantTo(query)]);
      const seen = new Set<string>();
      const newest = all.map(({ text }) => text);
      const profile = shortlist(newest, seen);
      const relevant = shortlist(found, seen);
      if (profile.length + relevant.length === 0) return '';
      const listed = (texts: string[]) => bullets(texts.length > 0 ? texts : ['None']);
      return ['[RetainDB Context]', 'Profile:', listed(profile), 'Relevant memories:', listed(relevant)].join('\n');
    },
  };
  return {
    settings,
    missing: key ? [] : ['key'],
    notes: ['gateway_users', 'chinese_as_one'],
    hiddenBy: (chat) => (chat.user === undefined ? undefined : 'user'),
    maxTextChars: 10_000,
    adapter,
  };
}

/** The plugin tells memories apart by their Latin letters, digits and spaces alone, and shows one of each. */
function shortlist(texts: string[], seen = new Set<string>()): string[] {
  return texts
    .slice(0, RECALL.items)
    .map((text) => truncate(text.replace(/\s+/g, ' ').trim(), RECALL.chars, ''))
    .filter((line) => {
      const key = line.toLowerCase().replace(/[^a-z0-9 ]/g, '');
      return line !== '' && !seen.has(key) && seen.add(key);
    });
}
