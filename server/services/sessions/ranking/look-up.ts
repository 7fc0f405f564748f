import type { Query } from '@/server/rules/search/query';
import { DOCUMENT_ROLES, type DocumentRole } from '@/server/storage/search-index/documents';
import { isIndexDamage, readIndex } from '@/server/storage/search-index/files';
import { Postings, sequenceExpression, type Expression } from '@/server/storage/search-index/postings';
import { IndexView } from '@/server/storage/search-index/view';
import { explainFileError } from '@/server/system/fs-errors';
import type { Context, Resource } from '../../context';
import { awaitIndex } from '../indexing/progress';
import type { Problems, Scope } from '../scopes';

const views: Resource<Map<string, IndexView>> = { open: () => new Map() };

/** What one index holds at one moment. It stays usable when the index moves on. */
export type Snapshot = Pick<IndexView, 'columns' | 'conversations' | 'conversationOf' | 'size'> & { scope: Scope };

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

/** About 40 ms of reading. Terms beyond it are so common that they hardly tell one conversation from another. */
const POSTINGS_BUDGET = 300_000;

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
        view.refresh(database, state);
        const { columns, conversations, conversationOf, size } = view;
        found.push(read(new Postings(database, size), { scope, columns, conversations, conversationOf, size }));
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
  const expressions = query.clauses.map((clause) => postings.expressionOf(clause));
  const affordable = withinBudget(postings, query, expressions, snapshot.size);
  const lists = [...query.phrases.map(sequenceExpression), ...affordable].map((expression) =>
    narrow(postings.documents(expression), snapshot, filter),
  );
  const excluded = query.excluded.map((text) => postings.documents(postings.excludedExpression(text)));
  return { ...snapshot, lists, excluded };
}

export function narrow(documents: Uint32Array, { columns }: Snapshot, filter: DocumentFilter): Uint32Array {
  const { roles, after, before } = filter;
  let kept = documents;
  if (roles?.length) {
    const isWanted = DOCUMENT_ROLES.map((role) => roles.includes(role));
    kept = kept.filter((id) => isWanted[columns.role[id] ?? -1]);
  }
  if (after === undefined && before === undefined) return kept;
  return kept.filter((id) => {
    const time = columns.time[id] ?? 0;
    return time > 0 && time >= Math.floor(after ?? 0) && time < (before ?? Infinity);
  });
}

/** Leaves out the commonest clauses of a long query, for old and new conversations alike. The rarest always stays. */
function withinBudget(postings: Postings, { clauses }: Query, expressions: (Expression | undefined)[], size: number) {
  if (clauses.length < 2 || clauses.length * size <= POSTINGS_BUDGET) return expressions;
  const rarestFirst = clauses
    .map((clause, place) => ({ clause, place, count: postings.estimate(expressions[place]) }))
    .sort((a, b) => a.count - b.count);
  const kept = new Set<number>();
  let spent = 0;
  let findsAnything = false;
  for (const { clause, place, count } of rarestFirst) {
    const isEnough = clause.strength === 'enough';
    // A word that the user typed is worth more time than a single character of one.
    const fits = spent + count <= POSTINGS_BUDGET * (isEnough ? 2 : 1);
    if (count === 0 || (!fits && (findsAnything || !isEnough))) continue;
    kept.add(place);
    spent += count;
    findsAnything ||= isEnough;
  }
  return expressions.map((expression, place) => (kept.has(place) ? expression : undefined));
}
