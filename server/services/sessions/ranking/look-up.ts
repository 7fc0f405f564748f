import type { Query } from '@/server/rules/sessions/search/query';
import { DOCUMENT_ROLES, type DocumentRole } from '@/server/storage/search-index/documents';
import { isIndexDamage, readIndex } from '@/server/storage/search-index/files';
import { Postings, sequenceExpression } from '@/server/storage/search-index/postings';
import { IndexView, type IndexContents } from '@/server/storage/search-index/view';
import { explainFileError } from '@/server/system/fs-errors';
import type { Context, Resource } from '../../context';
import { awaitIndex } from '../indexing/progress';
import type { Problems, Scope } from '../scopes';

const views: Resource<Map<string, IndexView>> = { open: () => new Map() };

export type Snapshot = IndexContents & { scope: Scope };

export interface DocumentFilter {
  roles?: readonly DocumentRole[];
  /** Unix seconds. */
  after?: number;
  before?: number;
}

export interface Lookup extends Snapshot {
  /** The documents of each phrase of the query, and then of each clause. */
  lists: Uint32Array[];
  excluded: Uint32Array[];
}

/** Runs `read` on each scope's index. A damaged one is built again, and `indexing` says if that takes a while. */
export async function readIndexes<T>(
  ctx: Context,
  scopes: readonly Scope[],
  problems: Problems,
  read: (postings: Postings, snapshot: Snapshot) => T,
): Promise<{ found: T[]; indexing: boolean }> {
  const found: T[] = [];
  let indexing = false;
  for (const scope of scopes) {
    const attempt = () =>
      readIndex(scope.file, (database, state) => {
        const view = ctx.use(views).get(scope.file) ?? new IndexView();
        ctx.use(views).set(scope.file, view);
        found.push(read(new Postings(database), { ...view.read(database, state), scope }));
      });
    await problems.attempt(scope, async () => {
      try {
        attempt();
      } catch (error) {
        if (!isIndexDamage(error)) throw explainFileError(error, scope.file);
        if (await awaitIndex(ctx, scope, true)) attempt();
        else indexing = true;
      }
    });
  }
  return { found, indexing };
}

export function lookUp(postings: Postings, snapshot: Snapshot, query: Query, filter: DocumentFilter): Lookup {
  const lists = [
    ...query.phrases.map((phrase) => postings.documents(sequenceExpression(phrase))),
    ...query.clauses.map((clause) => postings.ofClause(clause)),
  ].map((documents) => narrow(documents, snapshot, filter));
  const excluded = query.excluded.map((text) => postings.documents(postings.excludedExpression(text)));
  // Spelled out: a spread gives each object a shape of its own, which undoes the compiled loops that read it.
  const { scope, columns, conversations, conversationOf, documents, length } = snapshot;
  return { scope, columns, conversations, conversationOf, documents, length, lists, excluded };
}

export function narrow(documents: Uint32Array, { columns }: Snapshot, filter: DocumentFilter): Uint32Array {
  const { roles = [], after, before } = filter;
  const hasDates = after !== undefined || before !== undefined;
  if (roles.length === 0 && !hasDates) return documents;
  const isWanted = DOCUMENT_ROLES.map((role) => roles.length === 0 || roles.includes(role));
  // A time of 0 is unknown, and so in no range.
  const [from, until] = [hasDates ? Math.max(Math.floor(after ?? 0), 1) : 0, before ?? Infinity];
  const kept = new Uint32Array(documents.length);
  let count = 0;
  for (let at = 0; at < documents.length; at++) {
    const id = documents[at] ?? 0;
    const time = columns.time[id] ?? 0;
    if (isWanted[columns.role[id] ?? 0] && time >= from && time < until) kept[count++] = id;
  }
  return kept.subarray(0, count);
}
