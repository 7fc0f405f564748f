import fs from 'node:fs';
import path from 'node:path';
import { listGateways } from '@/server/hermes/gateway';
import { DEFAULT_PROFILE } from '@/server/hermes/profiles';
import { restartGateway } from '@/server/hermes/updater/gateway-control';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { DEMO_BROKEN_BRANCH } from '@/server/rules/install/update';
import { withLock } from '@/server/system/lock';
import { ensureDirectory } from '@/server/system/write-file';
import type { Context, Resource } from '../../context';
import { loadRuns } from '../runs';
import { buildInstall, ownGateways, publish } from './build-install';
import { BROKEN_RELEASE, GOOD_RELEASE } from './releases';

const LOCK_TIMEOUT_MS = 180_000;

/** The gateway is started once for each server, so that one which is stopped on purpose stays so. */
const demoGateway: Resource<{ started: boolean }> = { open: () => ({ started: false }) };

/** In the demo, makes the stand-in install if there is none, and starts its gateway. Elsewhere it does nothing. */
export async function prepareDemoInstall(ctx: Context): Promise<void> {
  if (ctx.home.source !== 'demo') return;
  const directory = path.join(ctx.home.root, 'hermes-agent');
  const site = { directory, remote: path.join(path.dirname(ctx.home.root), 'remote.git'), env: ctx.env };
  const finished = path.join(directory, '.git', 'demo-ready');
  const gateway = ctx.use(demoGateway);
  ensureDirectory(ctx.dataDirectory);

  async function prepare(): Promise<void> {
    if (!fs.existsSync(finished)) {
      for (const folder of [directory, site.remote]) fs.rmSync(folder, { recursive: true, force: true });
      await buildInstall(site);
      await publish(site, 'main', GOOD_RELEASE);
      await publish(site, DEMO_BROKEN_BRANCH, BROKEN_RELEASE);
      fs.writeFileSync(finished, '');
      gateway.started = false;
    }
    if (gateway.started) return;
    gateway.started = true;
    ownGateways(ctx.home.root);
    const tools = new Toolbox(ctx, directory);
    const { launcher } = tools.install();
    const isIdle = (await loadRuns(ctx)).every((run) => run.state === 'done');
    if (launcher && isIdle && listGateways(ctx.home, ctx.now()).length === 0) {
      await restartGateway(tools, launcher, { profile: DEFAULT_PROFILE, pid: 0 }, '');
    }
  }
  await withLock(path.join(ctx.dataDirectory, 'demo-install.lock'), prepare, LOCK_TIMEOUT_MS);
}
