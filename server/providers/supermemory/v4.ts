import { z } from 'zod';
import { asRecord, truncate } from '@/server/rules/text';
import { maybe, maybeNumber, maybeText, type HttpClient } from '../http';
import { findVerbatim, nameFor } from '../memories';
import { PAGE_SIZE, type Adapter, type Memory } from '../types';
import { hits, listed, profileReply, recallBlock, type Scope } from './shared';

/** Documents and memories have separate ids and are deleted in different ways, so ours says which it is. */
const DOCUMENT = 'document:';
const MAX_RECALL_QUERY_CHARS = 200;

/** Hermes recalls through the profile, and shows memories only: never a chunk of the document that was stored. */
const found = z.object({ memory: maybeText, similarity: maybeNumber }).transform(({ memory = '', similarity }) => {
  return { text: memory, score: similarity };
});
const answeredProfile = profileReply.extend({ searchResults: maybe(z.object({ results: z.array(found) })) });
const document = z
  .object({
    id: z.string(),
    content: maybeText,
    summary: maybeText,
    title: maybeText,
    status: maybeText,
    createdAt: maybeText,
  })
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

  const adapter: Adapter = {
    health: () => profileFor().then(() => ({})),
    list(page) {
      const body = { containerTags: [containerTag], page, limit: PAGE_SIZE, includeContent: true };
      return http.call('POST', '/v3/documents/list', listed(document, page), { body });
    },
    async search(q, limit) {
      const body = { q, containerTag, limit, searchMode: scope.searchMode };
      return (await http.call('POST', '/v4/search', hits, { body })).results;
    },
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
        return http.remove(id, 'DELETE', `/v3/documents/${documentId}`);
      }
      http.segment(id);
      const reply = await http.remove(id, 'DELETE', '/v4/memories', { body: { containerTag, id } });
      if (asRecord(reply).forgotten !== true) throw http.fail.reported('the memory was not forgotten');
    },
    async recall(query) {
      const reply = await profileFor(query);
      return recallBlock(reply, reply.searchResults?.results ?? [], scope);
    },
  };
  return adapter;
}
