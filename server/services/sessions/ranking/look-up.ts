import type { Query } from '@/server/rules/sessions/search/query';
import { DOCUMENT_ROLES, type DocumentRole } from '@/server/storage/search-index/documents';
import { isIndexDamage, openIndex, type OpenIndex } from '@/server/storage/search-index/files';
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

export interface SearchedIndex {
  postings: Postings;
  snapshot: Snapshot;
}

/** Runs `read` on the scopes' indexes, all open at once. A damaged one is built again; `indexing` says if that is slow. */
export async function readIndexes<T>(
  ctx: Context,
  scopes: readonly Scope[],
  problems: Problems,
  read: (indexes: SearchedIndex[]) => T,
): Promise<{ found: T; indexing: boolean }> {
  const rebuilt = new Set<Scope>();
  let indexing = false;
  for (let usable = scopes; ;) {
    const blamed: { scope?: Scope } = {};
    try {
      return { found: readOnce(ctx, usable, blamed, read), indexing };
    } catch (error) {
      const { scope } = blamed;
      if (!scope) throw error;
      const isMended = await problems.attempt(scope, () => {
        if (!isIndexDamage(error) || rebuilt.has(scope)) throw explainFileError(error, scope.file);
        rebuilt.add(scope);
        return awaitIndex(ctx, scope, { rebuild: true });
      });
      indexing ||= isMended === false;
      if (!isMended) usable = usable.filter((other) => other !== scope);
    }
  }
}

/** Notes in `blamed` whose index was used last, since SQLite's errors do not name the file. */
function readOnce<T>(
  ctx: Context,
  scopes: readonly Scope[],
  blamed: { scope?: Scope },
  read: (indexes: SearchedIndex[]) => T,
): T {
  const opened: OpenIndex[] = [];
  try {
    const indexes = scopes.flatMap((scope) => {
      blamed.scope = scope;
      const index = openIndex(scope.file);
      if (!index) return [];
      opened.push(index);
      const view = ctx.use(views).get(scope.file) ?? new IndexView();
      ctx.use(views).set(scope.file, view);
      const postings = new Postings(index.database, () => (blamed.scope = scope));
      return { postings, snapshot: { ...view.read(index.database, index.state), scope } };
    });
    return read(indexes);
  } finally {
    for (const index of opened) index[Symbol.dispose]();
  }
}

export function lookUp({ postings, snapshot }: SearchedIndex, query: Query, filter: DocumentFilter): Lookup {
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
