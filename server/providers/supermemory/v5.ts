import { z } from 'zod';
import { asRecord } from '@/server/rules/text';
import type { HttpClient } from '../http';
import { findVerbatim, nameFor } from '../memories';
import { PAGE_SIZE, type Adapter, type Memory } from '../types';
import { hit, hits, listed, profileReply, recallBlock, type Scope } from './shared';

export function v5Adapter(http: HttpClient, scope: Scope): Adapter {
  const namespace = `/ns/${encodeURIComponent(scope.name)}`;
  const profile = () => http.call('POST', `${namespace}/profile`, profileReply, { body: {} });

  async function search(query: string, limit: number, searchMode = scope.searchMode): Promise<Memory[]> {
    return (await http.call('POST', `${namespace}/search`, hits, { body: { query, limit, searchMode } })).results;
  }

  const adapter: Adapter = {
    health: () => profile().then(() => ({})),
    list(page) {
      const call = { query: { page, limit: PAGE_SIZE }, body: {} };
      return http.call('POST', `${namespace}/list/memories`, listed(hit, page), call);
    },
    search,
    async store(content) {
      const body = { content, id: `memdesk-${nameFor(content)}` };
      await http.call('POST', `${namespace}/document`, z.object({ id: z.string() }), { body, seconds: 30 });
    },
    // Memories are reworded, but a hybrid search also finds the document's own text.
    find: (text) => findVerbatim({ ...adapter, search: (query, limit) => search(query, limit, 'hybrid') }, text),
    async delete(id) {
      http.segment(id);
      const reply = await http.remove(id, 'DELETE', `${namespace}/memories`, { body: { ids: [id] } });
      if (!asRecord(reply).count) throw http.fail.noSuchMemory(id);
    },
    recall: async (query) => recallBlock(...(await Promise.all([profile(), search(query, scope.recalled)])), scope),
  };
  return adapter;
}
