import { findProfile, listProfiles, resolveProfile, type Profile } from '@/server/hermes/profiles';
import { stateDbPath } from '@/server/hermes/state-db/file';
import { AppError, toProblem } from '@/server/rules/errors';
import { indexFile } from '@/server/storage/search-index/files';
import type { Context } from '../context';
import { readAhead, type WantedRows } from './read-ahead';
import type { ProfileProblem } from './schemas';
import type { SessionReader, SessionSource } from './source';
import { SOURCES } from './sources';

/** One profile's conversations in one source. Each has an index file of its own, and fails on its own. */
export interface Scope {
  profile: Profile;
  source: SessionSource;
  file: string;
}

function scopeOf(ctx: Context, profile: Profile, source: SessionSource): Scope {
  return { profile, source, file: indexFile(ctx.dataDirectory, profile.path, source.name) };
}

/** A scope as plain data, for another thread. */
export interface ScopeName {
  profile: Profile;
  store: string;
}

export function nameScope({ profile, source }: Scope): ScopeName {
  return { profile, store: source.name };
}

export function scopeNamed(ctx: Context, { profile, store }: ScopeName): Scope {
  const source = SOURCES.find(({ name }) => name === store);
  if (!source) throw new Error(`There is no store of conversations called '${store}'.`);
  // The folder may be another profile by now, whose conversations must not go into the earlier one's archive.
  const now = findProfile(ctx.home, profile.name);
  return scopeOf(ctx, now?.path === profile.path ? now : profile, source);
}

/** Of the named profile, or else of all. Two names for one folder count once. */
export function allScopes(ctx: Context, profileName?: string): Scope[] {
  const profiles = profileName === undefined ? listProfiles(ctx.home) : [resolveProfile(ctx.home, profileName)];
  return profiles
    .filter((profile, place) => profiles.findIndex((other) => other.path === profile.path) === place)
    .flatMap((profile) => SOURCES.map((source) => scopeOf(ctx, profile, source)));
}

export function stampOf(ctx: Context, { profile, source }: Scope): string | undefined {
  return source.stamp(ctx, profile);
}

/** The scopes that hold something. If none does, `problems` says so. */
export function findScopes(ctx: Context, profileName?: string): { scopes: Scope[]; problems: Problems } {
  const all = allScopes(ctx, profileName);
  const scopes = all.filter((scope) => stampOf(ctx, scope) !== undefined);
  const problems = new Problems();
  if (scopes.length === 0 && all[0]) problems.add(all[0], noConversations(all[0].profile));
  return { scopes, problems };
}

export async function withReader<T>(
  ctx: Context,
  scope: Scope,
  read: (reader: SessionReader) => Promise<T>,
): Promise<T> {
  const reader = await scope.source.open(ctx, scope.profile);
  try {
    return await read(reader);
  } finally {
    reader.close();
  }
}

/** The first failure of each scope during one request. */
export class Problems {
  private readonly byFile = new Map<string, ProfileProblem>();

  add(scope: Scope, error: unknown): void {
    if (!this.byFile.has(scope.file)) this.byFile.set(scope.file, { ...toProblem(error), profile: scope.profile.name });
  }

  /** Undefined if the work fails. */
  async attempt<T>(scope: Scope, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.add(scope, error);
      return undefined;
    }
  }

  list(): ProfileProblem[] {
    return [...this.byFile.values()];
  }
}

/** Opens each scope when it is first needed, for a request that goes back and forth between them. */
export class Readers {
  private readonly opened = new Map<Scope, SessionReader>();
  private readonly preloaded = new Map<Scope, SessionReader>();
  private readonly failed = new Set<Scope>();

  constructor(
    private readonly ctx: Context,
    private readonly problems: Problems,
  ) {}

  /** Undefined if the work fails. A scope that is locked or will not open is not tried again. */
  async use<T>(scope: Scope, read: (reader: SessionReader) => Promise<T>): Promise<T | undefined> {
    if (this.failed.has(scope)) return undefined;
    try {
      const reader = this.opened.get(scope) ?? (await scope.source.open(this.ctx, scope.profile));
      this.opened.set(scope, reader);
      return await read(this.preloaded.get(scope) ?? reader);
    } catch (error) {
      this.problems.add(scope, error);
      if (!this.opened.has(scope) || toProblem(error).code !== 'state_db_damaged') this.failed.add(scope);
      return undefined;
    }
  }

  /** Fetches the rows that the next calls of `use` will ask for. If one is damaged, they read for themselves. */
  async preload(wanted: readonly (WantedRows & { scope: Scope })[]): Promise<void> {
    this.preloaded.clear();
    for (const scope of new Set(wanted.map((rows) => rows.scope))) {
      const own = wanted.filter((rows) => rows.scope === scope);
      const reader = await this.use(scope, (plain) => readAhead(plain, own));
      if (reader) this.preloaded.set(scope, reader);
    }
  }

  close(): void {
    for (const reader of this.opened.values()) reader.close();
    this.opened.clear();
    this.preloaded.clear();
  }
}

function noConversations(profile: Profile): AppError {
  const file = stateDbPath(profile);
  const message = `There are no conversations yet: ${file} is missing or empty. Hermes creates it with the first chat.`;
  return new AppError('state_db_missing', message, { path: file });
}
