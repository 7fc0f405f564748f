import { z } from 'zod';
import { truncate } from '@/server/rules/text';
import { bearer, HttpClient, maybe, maybeNumber, maybeText, unlessNotFound } from '../http';
import { bullets, nameFor, sameText, section } from '../memories';
import type { Site } from '../site';
import { PAGE_SIZE, type Adapter, type Memory, type Provider } from '../types';
import { CLOUD, readHindsightConfig } from './config';

const SLOW_SECONDS = 120;
/** The server refuses a query of more than 500 tokens, and a Chinese character can be more than one. */
const MAX_QUERY_CHARS = { latin: 800, other: 250 };

const unit = z.object({
  id: z.string(),
  text: z.string(),
  type: maybeText,
  fact_type: maybeText,
  state: maybeText,
  date: maybeText,
  mentioned_at: maybeText,
  scores: maybe(z.object({ final: maybeNumber })),
});
const unitPage = z.object({ items: z.array(unit), total: z.number() });
const document = z.object({ original_text: maybeText, tags: maybe(z.array(z.string())) });
const retained = z.object({ success: z.boolean() });

export function openHindsight(site: Site): Provider {
  const { settings, retain, recall, hiddenBy } = readHindsightConfig(site);
  const { key, endpoint, mode } = settings;
  const headers = { Authorization: bearer(key.value) };
  const http = new HttpClient({ name: 'hindsight', site, endpoint: endpoint.value, key: key.value, headers });
  const bank = () => `/v1/default/banks/${http.scope('bank', settings.bank.value)}`;
  const units = (query: Record<string, string | number>) =>
    unlessNotFound(http.call('GET', `${bank()}/memories/list`, unitPage, { query }));

  async function ask(query: string, options: object): Promise<Memory[]> {
    const longest = /^[\0-\x7f]*$/.test(query) ? MAX_QUERY_CHARS.latin : MAX_QUERY_CHARS.other;
    const body = { query: truncate(query, longest, ''), ...recall.size, ...options };
    const schema = z.object({ results: z.array(unit) });
    const request = http.call('POST', `${bank()}/memories/recall`, schema, { body, seconds: SLOW_SECONDS });
    return toMemories((await unlessNotFound(request))?.results);
  }

  const adapter: Adapter = {
    async health() {
      await http.call('GET', '/v1/default/banks', z.object({ banks: z.array(z.unknown()) }));
      const about = await unlessNotFound(http.call('GET', '/version', z.object({ api_version: maybeText })));
      return { version: about?.api_version };
    },
    async list(page) {
      const reply = await units({ limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE });
      const total = reply?.total ?? 0;
      return { items: toMemories(reply?.items), total, hasMore: page * PAGE_SIZE < total };
    },
    search: async (query, limit) => (await ask(query, {})).slice(0, limit),
    async store(content) {
      const body = { items: [{ content, document_id: documentId(content), ...retain }], async: false };
      await http.call('POST', `${bank()}/memories`, retained, { body, seconds: SLOW_SECONDS });
    },
    // The document proves the wording, and a fact drawn from it proves that recall can reach it.
    async find(content) {
      const id = documentId(content);
      const stored = await unlessNotFound(http.call('GET', `${bank()}/documents/${id}`, document));
      if (!sameText(stored?.original_text ?? '', content)) return undefined;
      // One that was stored without today's tags is stored again, which replaces it.
      if (retain.tags?.some((tag) => !stored?.tags?.includes(tag))) return undefined;
      return toMemories((await units({ document_id: id, limit: PAGE_SIZE }))?.items)[0]?.id;
    },
    // DELETE on this collection clears the whole bank, so this adapter never sends that method.
    async delete(id) {
      const body = { state: 'invalidated', reason: 'Deleted in memdesk' };
      await http.remove(id, 'PATCH', `${bank()}/memories/${http.segment(id)}`, { body });
    },
    async recall(query) {
      const found = await ask(query, recall.filter);
      return section(`${recall.preamble}\n`, bullets(found.map((memory) => memory.text)));
    },
  };
  return {
    settings,
    missing: key.value || endpoint.value !== CLOUD ? [] : ['key'],
    notes: ['rewrites', 'delete_invalidates', ...(mode.value === 'local_embedded' ? ['embedded_port' as const] : [])],
    hiddenBy,
    adapter,
  };
}

function documentId(content: string): string {
  return `memdesk-${nameFor(content)}`;
}

function toMemories(units: z.output<typeof unit>[] = []): Memory[] {
  return units
    .filter(({ state }) => state !== 'invalidated')
    .map(({ id, text, fact_type, type: kind = fact_type, date, mentioned_at: createdAt = date, scores }) => {
      return { id, text, kind, score: scores?.final, createdAt, deletable: kind !== 'observation' };
    });
}
