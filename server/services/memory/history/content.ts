import { decodeLeniently } from '@/server/rules/encoding';
import { parseEntries } from '@/server/rules/memory/entries';
import { normalizeNewlines } from '@/server/rules/text';

/** A recorded state's entries. History shows a file that was not UTF-8 in its likeliest reading. */
export function entriesOf(content: Uint8Array): string[] {
  return parseEntries(decodeLeniently(content));
}

/** The same bytes if `rewrite` changes nothing, and otherwise its result as UTF-8. */
export function rewriteText(content: Uint8Array, rewrite: (text: string) => string): Uint8Array {
  const text = normalizeNewlines(decodeLeniently(content));
  const rewritten = rewrite(text);
  return rewritten === text ? content : Buffer.from(rewritten);
}
