import { SECRET_MARK } from '@/server/rules/mask-secrets';
import { normalizeNewlines, truncate } from '@/server/rules/text';
import { sha256 } from '@/server/system/hash';
import { PAGE_SIZE, type Adapter, type Memory, type MemoryPage } from './types';

export const MAX_REPLY_BYTES = 15 * 1024 * 1024;
/** A key such as "local" is no secret, and hiding it would damage the memories that use the word. */
const SHORTEST_SECRET = 8;
const LOOKUP_QUERY_CHARS = 400;
const LOOKUP_RESULTS = 20;
const LOOKUP_PAGES = 5;

/** Hides these keys only. Whatever else a memory says is shown as it is stored. */
export function hideKeys(text: string, keys: readonly string[]): string {
  return keys.reduce((rest, key) => (key.length < SHORTEST_SECRET ? rest : rest.replaceAll(key, SECRET_MARK)), text);
}

export function sameText(first: string, second: string): boolean {
  return normalizeNewlines(first).trim() === normalizeNewlines(second).trim();
}

/** For providers that let us name what we store: the same text gets the same name, and so is never stored twice. */
export function nameFor(text: string): string {
  return sha256(text).slice(0, 12);
}

/** Looks for a text among the first listed memories, where a new one shows at once, and then by search. */
export async function findVerbatim(
  adapter: Pick<Adapter, 'list' | 'search'>,
  text: string,
  isSettled: (memory: Memory) => boolean = () => true,
): Promise<string | undefined> {
  const among = (memories: Memory[] = []) => memories.find((one) => isSettled(one) && sameText(one.text, text))?.id;
  for (let number = 1; number <= LOOKUP_PAGES; number++) {
    const page = await adapter.list?.(number);
    const id = among(page?.items);
    if (id !== undefined) return id;
    if (!page?.hasMore) break;
  }
  return among(await adapter.search?.(truncate(text, LOOKUP_QUERY_CHARS, ''), LOOKUP_RESULTS));
}

/** One page of a list that its provider gives only whole. */
export function pageOf<Item>(all: readonly Item[], page: number): Omit<MemoryPage, 'items'> & { items: Item[] } {
  const end = page * PAGE_SIZE;
  return { items: all.slice(end - PAGE_SIZE, end), hasMore: all.length > end, total: all.length };
}

export function bullets(texts: readonly string[]): string {
  return texts.map((text) => `- ${text}`).join('\n');
}

/** Empty without a body: Hermes adds nothing to the prompt when nothing is recalled. */
export function section(heading: string, body: string): string {
  return body === '' ? '' : `${heading}\n${body}`;
}
