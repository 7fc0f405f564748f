import { remembering } from '@/server/rules/remembering';
import type { Query } from '@/server/rules/sessions/search/query';
import { DOCUMENT_ROLES, type DocumentRole } from '@/server/storage/search-index/documents';
import { isIndexDamage, openIndex, type OpenIndex } from '@/server/storage/search-index/files';
import { Postings, sequenceExpression } from '@/server/storage/search-index/postings';
import { IndexView, type IndexContents } from '@/server/storage/search-index/view';
import { explainFileError } from '@/server/system/fs-errors';
import type { Resource } from '../../context';
import { awaitIndex } from '../indexing/progress';
import { ScopeSet, type Scope } from '../scopes';

const views: Resource<(file: string) => IndexView> = { open: () => remembering(() => new IndexView()) };

export type Snapshot = IndexContents & { scope: Scope };
export type SearchedIndex = Snapshot & { postings: Postings };

interface DocumentFilter {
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

/** Runs `read` on the scopes' indexes, all open at once. A damaged one is built again, or left out if that is slow. */
export async function readIndexes<T>(set: ScopeSet, read: (indexes: SearchedIndex[]) => T): Promise<T> {
  const rebuilt = new Set<Scope>();
  for (let usable = set.scopes; ;) {
    // SQLite's errors do not name the file, so the index that was used last is blamed.
    const lastUsed: { scope?: Scope } = {};
    try {
      return readOnce(usable, (scope) => (lastUsed.scope = scope), read);
    } catch (error) {
      const { scope } = lastUsed;
      if (!scope) throw error;
      const isMended = await set.attempt(scope, () => {
        if (!isIndexDamage(error) || rebuilt.has(scope)) throw explainFileError(error, scope.file);
        rebuilt.add(scope);
        return awaitIndex(scope.ctx, scope, { rebuild: true, patienceMs: set.patienceMs });
      });
      set.indexing ||= isMended === false;
      if (!isMended) usable = usable.filter((other) => other !== scope);
    }
  }
}

function readOnce<T>(
  scopes: readonly Scope[],
  onUse: (scope: Scope) => unknown,
  read: (indexes: SearchedIndex[]) => T,
): T {
  const opened: OpenIndex[] = [];
  try {
    const indexes = scopes.flatMap((scope) => {
      onUse(scope);
      const index = openIndex(scope.file);
      if (!index) return [];
      opened.push(index);
      const contents = scope.ctx.use(views)(scope.file).read(index);
      return { ...contents, scope, postings: new Postings(index.database, () => onUse(scope)) };
    });
    return read(indexes);
  } finally {
    for (const index of opened) index[Symbol.dispose]();
  }
}

export function lookUp(index: SearchedIndex, query: Query, filter: DocumentFilter): Lookup {
  const { postings, scope, columns, conversations, conversationOf, documents, length } = index;
  const lists = [
    ...query.phrases.map((phrase) => postings.documents(sequenceExpression(phrase))),
    ...query.clauses.map((clause) => postings.ofClause(clause)),
  ].map((list) => narrow(list, columns, filter));
  const excluded = query.excluded.map((text) => postings.documents(postings.excludedExpression(text)));
  // Spelled out: a spread gives each object a shape of its own, which undoes the compiled loops that read it.
  return { scope, columns, conversations, conversationOf, documents, length, lists, excluded };
}

export function narrow(documents: Uint32Array, columns: Snapshot['columns'], filter: DocumentFilter): Uint32Array {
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
