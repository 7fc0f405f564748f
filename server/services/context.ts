import { findHome, type Home, type HomeFolder } from '@/server/hermes/home';
import type { Progress } from '@/server/rules/jobs';
import { findDataDirectory, registryPath } from '@/server/storage/data-directory';
import type { Database } from '@/server/storage/database';
import type { DatabaseKeeper } from '@/server/storage/database-keeper';
import type { Environment } from '@/server/system/environment';

export type Actor = { kind: 'owner' } | { kind: 'agent'; name: string };

/** Everything a service may depend on besides its input. */
export interface Context {
  home: Home;
  /** MEMDESK_HOME, or the demo's own folder inside it. */
  dataDirectory: string;
  /** The only environment that a service may read or pass to a child. The demo's is sealed. */
  env: Environment;
  actor: Actor;
  now(): Date;
  /** Long work tells how far it has come. */
  onProgress?: (progress: Progress) => void;
  /** Opens our database on first use, so that a plain read never loads Prisma. */
  db(): Promise<Database>;
  /** For asking after the database's file itself. */
  keeper(): Promise<DatabaseKeeper>;
  /** One instance of a resource for as long as this home is open. */
  use<T>(resource: Resource<T>): T;
  close(): Promise<void>;
}

/** Something long-lived, such as a worker or a connection. Define it once, at module level. */
export interface Resource<T> {
  open(ctx: Context): T;
  close?(value: T): void | Promise<void>;
}

export type ContextOptions = Pick<Context, 'dataDirectory' | 'env'> &
  Partial<Pick<Context, 'actor' | 'now' | 'onProgress'>> & { home: HomeFolder };

export function createContext(options: ContextOptions): Context {
  const resources = new Map<Resource<unknown>, unknown>();
  let keeper: Promise<DatabaseKeeper> | undefined;
  const ctx: Context = {
    actor: { kind: 'owner' },
    now: () => new Date(),
    ...options,
    home: { ...options.home, registry: registryPath(options.dataDirectory) },
    keeper: () =>
      (keeper ??= import('@/server/storage/database-keeper').then(
        ({ DatabaseKeeper }) => new DatabaseKeeper(options.dataDirectory, () => ctx.now()),
      )),
    db: async () => (await ctx.keeper()).open(),
    use<T>(resource: Resource<T>): T {
      if (!resources.has(resource)) resources.set(resource, resource.open(ctx));
      return resources.get(resource) as T;
    },
    async close() {
      for (const [resource, value] of [...resources].reverse()) await resource.close?.(value);
      resources.clear();
      await (await keeper)?.close();
    },
  };
  return ctx;
}

/** What another thread needs to open the same home. */
export function contextOptions({ home, dataDirectory, env }: Context): ContextOptions {
  return { home, dataDirectory, env: { ...env } };
}

/** The owner's context for a real home: the one named, or else the one that Hermes would use. */
export function openContext(homeFlag: string | undefined, env: Environment): Context {
  return createContext({ home: findHome(homeFlag, env), dataDirectory: findDataDirectory(env), env });
}
