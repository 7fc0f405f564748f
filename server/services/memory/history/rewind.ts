import { decodeUtf8 } from '@/server/rules/encoding';
import { diffEntries } from '@/server/rules/memory/changes';
import { countUsed, findUnsafeEntry, joinEntries, parseEntries } from '@/server/rules/memory/entries';
import { ERASED_MARK } from '@/server/storage/erasures';
import type { Revision } from '@/server/storage/generated/client';
import { sha256 } from '@/server/system/hash';
import type { StoreChange, StoreState, Written } from '../write-store';
import { entriesOf } from './content';
import type { Store } from './revisions';
import type { StoreWrite } from './schemas';

/** What an undo or a restore does to one store. */
export type Rewind = StoreChange<{ store: Store; replaced: Buffer; bytes: Uint8Array }>;

export function rewind(store: Store, next: (state: StoreState) => Uint8Array): Rewind {
  return { ...store, change: (state) => ({ store, replaced: state.bytes, bytes: next(state) }) };
}

export function describeRewind({ outcome, revision, limit }: Written<ReturnType<Rewind['change']>>): StoreWrite {
  const { profile, target } = outcome.store;
  const entries = entriesOf(outcome.bytes);
  const changes = diffEntries(entriesOf(outcome.replaced), entries);
  return { profile: profile.name, target, revision, changes, used: countUsed(entries), limit };
}

/**
 * A recorded state in canonical form where that reads back the same, and otherwise byte for byte.
 * Undefined if a text was erased from it.
 */
export function restorable({ content, hash }: Revision): Uint8Array | undefined {
  const text = decodeUtf8(content);
  if (text?.includes(ERASED_MARK) && sha256(content) !== hash) return undefined;
  if (text === undefined) return content;
  const entries = parseEntries(text);
  return findUnsafeEntry(entries) === undefined ? Buffer.from(joinEntries(entries)) : content;
}
