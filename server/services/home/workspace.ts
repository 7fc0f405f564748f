import { defaultHomePath, findHome, openHome } from '@/server/hermes/home';
import { resolveProfile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { DEFAULT_HOST, linkOrigin, planReach, type Listening } from '@/server/rules/access/reach';
import { AppError, hasCode } from '@/server/rules/errors';
import { findDataDirectory } from '@/server/storage/data-directory';
import { refuseNewerData } from '@/server/storage/migrate';
import { loadOwnerToken } from '@/server/storage/owner-token';
import { resolveUserPath, type Environment } from '@/server/system/environment';
import { ensureDirectory } from '@/server/system/write-file';
import { openDesk, type Desk } from '../access/desk';
import { createContext, openContext, type Context } from '../context';
import { openDemo } from '../demo/open-demo';
import { FEATURES } from '../features';
import { startNotifier } from '../notifications/notifier';
import { startWatcher } from '../watcher';
import type { HomeView, OpenHomeInput } from './schemas';

/** The home that a running server has open. A server that shows the demo can move on to a real one. */
export class Workspace {
  readonly desk: Desk;
  /** The server sets these two once it listens. */
  listening: Listening = { host: DEFAULT_HOST, port: 0, allowHost: [] };
  reach = planReach(this.listening, []);
  private stopWatcher?: () => Promise<void>;
  private stopNotifier?: () => Promise<void>;

  constructor(
    public ctx: Context,
    readonly env: Environment,
    readonly ownerToken: string,
  ) {
    this.desk = openDesk(env);
  }

  /** Falls back to the demo only when no home was named and Hermes's default does not exist. */
  static async open(
    options: { home?: string; profile?: string; demo?: boolean },
    env: Environment,
  ): Promise<Workspace> {
    refuseNewerData(findDataDirectory(env));
    const ctx =
      options.demo || lacksDefaultHome(options.home, env) ? await openDemo(env) : openContext(options.home, env);
    if (options.profile !== undefined) ctx.home.pinnedProfile = resolveProfile(ctx.home, options.profile).name;
    return new Workspace(ctx, env, loadOwnerToken(findDataDirectory(env), env));
  }

  watch(): void {
    this.stopWatcher = startWatcher(
      this.ctx,
      FEATURES.flatMap((feature) => feature.watches ?? []),
    );
    this.stopNotifier = startNotifier(this.ctx, () => linkOrigin(this.reach));
  }

  describe(): HomeView {
    const { root, source } = this.ctx.home;
    return {
      path: root,
      demo: source === 'demo',
      defaultPath: defaultHomePath(this.env),
      dataPath: this.ctx.dataDirectory,
      release: readRelease(this.ctx),
    };
  }

  async leaveDemo(input: OpenHomeInput): Promise<HomeView> {
    if (this.ctx.home.source !== 'demo') {
      throw new AppError('forbidden', 'A real home is already open. Start memdesk with --home to open another.');
    }
    const directory = resolveUserPath(input.path, this.env);
    if (input.create) ensureDirectory(directory);
    const home = openHome(directory, directory === defaultHomePath(this.env) ? 'default' : 'flag');
    await this.close();
    this.ctx = createContext({ home, dataDirectory: findDataDirectory(this.env), env: this.env });
    this.watch();
    return this.describe();
  }

  async close(): Promise<void> {
    await this.stopNotifier?.();
    await this.stopWatcher?.();
    await this.ctx.close();
  }
}

function lacksDefaultHome(flag: string | undefined, env: Environment): boolean {
  try {
    findHome(flag, env);
    return false;
  } catch (error) {
    return hasCode(error, 'home_not_found') && error.details.source === 'default';
  }
}
