import { findProfile, listProfiles, resolveProfile, type Profile } from '@/server/hermes/profiles';
import { stateDbPath } from '@/server/hermes/state-db/file';
import { AppError, hasCode, toProblem } from '@/server/rules/errors';
import type { SessionReader } from '@/server/rules/sessions/stored';
import { indexFile } from '@/server/storage/search-index/files';
import type { Context } from '../context';
import type { ProfileProblem } from './schemas';
import { archiveSource, SOURCES, type SessionSource } from './sources';

/** One profile's conversations in one source. Each has an index file of its own, and fails on its own. */
export class Scope {
  readonly file: string;

  constructor(
    readonly ctx: Context,
    readonly profile: Profile,
    readonly source: SessionSource,
  ) {
    this.file = indexFile(ctx.dataDirectory, profile.path, source.name);
  }

  stamp(): string | undefined {
    return this.source.stamp(this.ctx, this.profile);
  }

  open(): Promise<SessionReader> {
    return this.source.open(this.ctx, this.profile);
  }
}

/** A scope as plain data, for another thread. */
export type ScopeName = ReturnType<typeof nameScope>;

export function nameScope({ profile, source }: Scope) {
  return { profile, store: source.name };
}

export function scopeNamed(ctx: Context, { profile, store }: ScopeName): Scope {
  const source = SOURCES.find(({ name }) => name === store);
  if (!source) throw new Error(`There is no store of conversations called '${store}'.`);
  // The folder may be another profile by now, whose conversations must not go into the earlier one's archive.
  const now = findProfile(ctx.home, profile.name);
  return new Scope(ctx, now?.path === profile.path ? now : profile, source);
}

/** Of the named profile, or else of all. Two names for one folder count once. */
export function allScopes(ctx: Context, profileName?: string): Scope[] {
  const profiles = profileName === undefined ? listProfiles(ctx.home) : [resolveProfile(ctx.home, profileName)];
  return profiles
    .filter((profile, place) => profiles.findIndex((other) => other.path === profile.path) === place)
    .flatMap((profile) => SOURCES.map((source) => new Scope(ctx, profile, source)));
}

export function isArchive({ source }: Scope): boolean {
  return source === archiveSource;
}

/** The scopes that hold something. If none does, the set's problems say so. */
export function findScopes(ctx: Context, profileName?: string, patienceMs?: number): ScopeSet {
  const all = allScopes(ctx, profileName);
  const filled = all.filter((scope) => scope.stamp() !== undefined);
  const set = new ScopeSet(filled, patienceMs);
  if (filled.length > 0 || !all[0]) return set;
  const path = stateDbPath(all[0].profile);
  const message = `There are no conversations yet: ${path} is missing or empty. Hermes creates it with the first chat.`;
  set.fail(all[0], new AppError('state_db_missing', message, { path }));
  return set;
}

/** The scopes of one request, and the first failure of each. A request that calls `read` holds it with `using`. */
export class ScopeSet implements Disposable {
  /** Whether an index that the request waited for was still not whole. */
  indexing = false;
  private readonly failures = new Map<Scope, ProfileProblem>();
  private readonly opened = new Map<Scope, SessionReader>();
  private readonly preloaded = new Map<Scope, SessionReader>();
  private readonly unusable = new Set<Scope>();

  constructor(
    readonly scopes: readonly Scope[],
    /** How long the request would wait for an index, if that is longer than any search does. */
    readonly patienceMs?: number,
  ) {}

  get problems(): ProfileProblem[] {
    return [...this.failures.values()];
  }

  fail(scope: Scope, error: unknown): undefined {
    if (!this.failures.has(scope)) this.failures.set(scope, { ...toProblem(error), profile: scope.profile.name });
  }

  /** Undefined if the work fails. */
  async attempt<T>(scope: Scope, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      return this.fail(scope, error);
    }
  }

  /** Opens the scope when it is first needed. Undefined if that or the work fails, and only damage is tried again. */
  async read<T>(scope: Scope, work: (reader: SessionReader) => Promise<T>): Promise<T | undefined> {
    if (this.unusable.has(scope)) return undefined;
    try {
      const reader = this.opened.get(scope) ?? (await scope.open());
      this.opened.set(scope, reader);
      return await work(this.preloaded.get(scope) ?? reader);
    } catch (error) {
      if (!this.opened.has(scope) || !hasCode(error, 'state_db_damaged')) this.unusable.add(scope);
      return this.fail(scope, error);
    }
  }

  /**
   * Fetches together the rows that the next calls of `read` will ask for, which costs far less than a query for each.
   * If one is damaged, they read for themselves.
   */
  async preload(wanted: readonly { scope: Scope; sessionIds: string[]; messageIds: number[] }[]): Promise<void> {
    this.preloaded.clear();
    for (const scope of new Set(wanted.map((rows) => rows.scope))) {
      const own = wanted.filter((rows) => rows.scope === scope);
      const sessionIds = new Set(own.flatMap((rows) => rows.sessionIds));
      const messageIds = new Set(own.flatMap((rows) => rows.messageIds));
      await this.read(scope, async (reader) => {
        const sessions = await reader.sessions([...sessionIds]);
        const messages = await reader.messagesById([...messageIds]);
        this.preloaded.set(scope, {
          ...reader,
          sessions: async (ids) =>
            ids?.every((id) => sessionIds.has(id))
              ? sessions.filter(({ id }) => ids.includes(id))
              : reader.sessions(ids),
          messagesById: async (ids) =>
            ids.every((id) => messageIds.has(id))
              ? messages.filter(({ id }) => ids.includes(id))
              : reader.messagesById(ids),
        });
      });
    }
  }

  [Symbol.dispose](): void {
    for (const reader of this.opened.values()) reader[Symbol.dispose]();
  }
}
