import { z } from 'zod';
import { isRecord, truncate } from '@/server/rules/text';
import { maybe, type HttpClient } from '../http';
import { findVerbatim, nameFor } from '../memories';
import { PAGE_SIZE, type Adapter, type Memory } from '../types';
import { hits, pagination, profileReply, recallBlock, type Scope } from './shared';

/** Documents and memories have separate ids and are deleted in different ways, so ours says which it is. */
const DOCUMENT = 'document:';
const MAX_RECALL_QUERY_CHARS = 200;

const text = maybe(z.string());
/** Hermes recalls through the profile, and shows memories only: never a chunk of the document that was stored. */
const found = z.object({ memory: text, similarity: maybe(z.number()) }).transform(({ memory = '', similarity }) => {
  return { text: memory, score: similarity };
});
const answeredProfile = profileReply.extend({ searchResults: maybe(z.object({ results: z.array(found) })) });
const document = z
  .object({ id: z.string(), content: text, summary: text, title: text, status: text, createdAt: text })
  .transform(({ id, content, summary, title, status = 'done', createdAt }): Memory => ({
    id: DOCUMENT + id,
    text: content ?? summary ?? title ?? '',
    kind: status === 'done' ? 'document' : status,
    createdAt,
    deletable: true,
  }));

export function v4Adapter(http: HttpClient, scope: Scope): Adapter {
  const containerTag = scope.name;
  const profileFor = (query?: string) =>
    http.call('POST', '/v4/profile', answeredProfile, {
      body: { containerTag, q: query && truncate(query, MAX_RECALL_QUERY_CHARS, '') },
    });

  async function search(q: string, limit: number): Promise<Memory[]> {
    const body = { q, containerTag, limit, searchMode: scope.searchMode };
    return (await http.call('POST', '/v4/search', hits, { body })).results;
  }

  const adapter: Adapter = {
    async health() {
      await profileFor();
      return {};
    },
    async list(page) {
      const body = { containerTags: [containerTag], page, limit: PAGE_SIZE, includeContent: true };
      const schema = z.object({ memories: z.array(document), pagination });
      const reply = await http.call('POST', '/v3/documents/list', schema, { body });
      return { items: reply.memories, total: reply.pagination.totalItems, hasMore: page < reply.pagination.totalPages };
    },
    search,
    async store(content) {
      const body = { content, containerTags: [containerTag], customId: `memdesk-${nameFor(containerTag + content)}` };
      await http.call('POST', '/v3/documents', z.object({ id: z.string() }), { body, seconds: 30 });
    },
    // A document that is still queued can yet fail.
    find: (content) => findVerbatim(adapter, content, ({ kind }) => kind === 'document' || kind === 'memory'),
    async delete(id) {
      if (id.startsWith(DOCUMENT)) {
        const documentId = http.segment(id.slice(DOCUMENT.length));
        if (documentId === 'bulk') throw http.fail.badId(id);
        await http.remove(id, 'DELETE', `/v3/documents/${documentId}`);
        return;
      }
      http.segment(id);
      const reply = await http.remove(id, 'DELETE', '/v4/memories', { body: { containerTag, id } });
      if (!isRecord(reply) || reply.forgotten !== true) throw http.fail.reported('the memory was not forgotten');
    },
    async recall(query) {
      const reply = await profileFor(query);
      return recallBlock(reply, reply.searchResults?.results ?? [], scope);
    },
  };
  return adapter;
}
