import { decodeLeniently } from '@/server/rules/encoding';
import type { ErasePlace } from '@/server/rules/erase';
import { parseEntries } from '@/server/rules/memory/entries';
import type { Rewrite } from '@/server/rules/rewrite-text';
import { normalizeNewlines } from '@/server/rules/text';
import type { Transaction } from '@/server/storage/database';
import { loadErasures, redact } from '@/server/storage/erasures';
import type { Eraser } from '../../eraser';

/** A recorded state's entries. History shows a file that was not UTF-8 in its likeliest reading. */
export function entriesOf(content: Uint8Array): string[] {
  return parseEntries(decodeLeniently(content));
}

/** The same bytes if `rewrite` changes nothing, and otherwise its result as UTF-8. */
export function rewriteText(content: Uint8Array, rewrite: Rewrite): Uint8Array {
  const text = normalizeNewlines(decodeLeniently(content));
  const rewritten = rewrite(text);
  return rewritten === text ? content : Buffer.from(rewritten);
}

/** The bytes as they may be stored in our folder: with a blank for each text that the owner has erased. */
export async function blankErased(database: Transaction, bytes: Uint8Array, rewriteBytes = rewriteText) {
  const erasures = await loadErasures(database);
  return new Uint8Array(erasures.length === 0 ? bytes : rewriteBytes(bytes, (text) => redact(text, erasures)));
}

/** Tells the eraser if stored bytes hold its text, and then gives what to store instead, unless it is a dry run. */
export function eraseFromBytes(eraser: Eraser, place: ErasePlace, bytes: Uint8Array, rewriteBytes = rewriteText) {
  const erased = rewriteBytes(bytes, eraser.blank);
  if (erased !== bytes) eraser.changed(place);
  return erased === bytes || eraser.dryRun ? undefined : new Uint8Array(erased);
}
