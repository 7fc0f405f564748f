import type { Profile } from '@/server/hermes/profiles';
import { diffEntries } from '@/server/rules/memory/changes';
import { decodeUtf8 } from '@/server/rules/encoding';
import { countUsed, findUnsafeEntry, joinEntries, parseEntries } from '@/server/rules/memory/entries';
import type { Target } from '@/server/rules/targets';
import type { Context } from '../../context';
import { writeStore, type StoreState } from '../write-store';
import { entriesOf } from './content';
import type { HistoryWrite } from './schemas';

/** Writes what an undo or a restore worked out, and reports the difference that it made. */
export async function rewind(
  ctx: Context,
  profile: Profile,
  revision: { id: number; target: string },
  cause: 'undo' | 'restore',
  contentFor: (state: StoreState) => Uint8Array,
): Promise<HistoryWrite> {
  const target = revision.target as Target;
  const written = await writeStore(ctx, {
    profile,
    target,
    cause,
    reference: revisionReference(revision.id),
    change: (state) => ({ replaced: state.bytes, bytes: contentFor(state) }),
  });
  const entries = entriesOf(written.outcome.bytes);
  const changes = diffEntries(entriesOf(written.outcome.replaced), entries);
  return { target, revision: written.revision, changes, used: countUsed(entries), limit: written.limit };
}

export function revisionReference(id: number): string {
  return `revision:${id}`;
}

/** A recorded state in canonical form where that reads back the same, and otherwise byte for byte. */
export function restorable(content: Uint8Array): Uint8Array {
  const text = decodeUtf8(content);
  if (text === undefined) return content;
  const entries = parseEntries(text);
  return findUnsafeEntry(entries) === undefined ? Buffer.from(joinEntries(entries)) : content;
}
