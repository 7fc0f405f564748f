import fs from 'node:fs';
import path from 'node:path';
import { listGateways } from '@/server/hermes/gateway';
import { requireInstall, type Install } from '@/server/hermes/install';
import { installManaged } from '@/server/hermes/install-method';
import { listLaunchers, listRuntimeRecords, looksLikeHome } from '@/server/hermes/updater/footprint';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError } from '@/server/rules/errors';
import { uninstallPhrase } from '@/server/rules/install/update';
import { freeBytes, measure } from '@/server/system/disk';
import { resolveUserPath, userHome } from '@/server/system/environment';
import { isWithin, realPath } from '@/server/system/paths';
import type { Context } from '../../context';
import { prepareDemoInstall } from '../demo/prepare-demo';
import { compactTime, notEnoughSpace } from '../restore-points/take-point';
import { measureExport } from './export-home';
import type { UninstallPlan, UninstallPlanInput } from './schemas';

const HAZARDS = {
  holds_user_home: 'it is, or holds, your own home folder',
  holds_our_data: "it holds memdesk's own folder, with the restore points. Move that with MEMDESK_HOME first",
  flat: 'it is both the code and the data, so one cannot go without the other. Move the data out, or delete both with --full',
  one_profile: 'it holds every profile, and you named only one. To delete them all, name this folder as the home',
  not_a_home: 'it does not look like a Hermes home',
  demo: 'it is the demo home, which this page is showing',
};

/** What an uninstall would remove and keep. Throws unless each folder to go is verified to be Hermes's. */
export async function planUninstall(ctx: Context, input: UninstallPlanInput): Promise<UninstallPlan> {
  await prepareDemoInstall(ctx);
  const install = requireInstall(ctx);
  assertRemovable(ctx, install, input.full);
  const tools = new Toolbox(ctx, install.directory);
  const { own, foreign } = listLaunchers(tools);
  const code = install.flat ? [] : [install.directory];
  const runtime = listRuntimeRecords(tools);
  const item = async (kind: UninstallPlan['items'][number]['kind'], place: string, except?: string[]) => {
    return { kind, path: place, bytes: await measure(place, except), remove: kind !== 'data' || input.full };
  };
  const items = await Promise.all([
    ...code.map((folder) => item('code', folder)),
    ...runtime.map((folder) => item('runtime', folder)),
    ...own.map((launcher) => item('launcher', launcher)),
    item('data', ctx.home.root, [...code, ...runtime]),
  ]);

  const exportTo = chooseExportFolder(ctx, install, input.exportTo);
  const [exportBytes, free] = [await measureExport(ctx, tools, input), freeBytes(exportTo)];
  if (exportBytes > free) {
    const fitsWithout =
      input.conversations && (await measureExport(ctx, tools, { ...input, conversations: false })) <= free;
    throw notEnoughSpace(exportTo, exportBytes, fitsWithout);
  }
  return {
    items,
    exportTo,
    exportBytes,
    // Hermes's uninstaller removes every `hermes` that it finds, whichever install it belongs to.
    usesUninstaller: install.launcher !== undefined && foreign.length === 0,
    gateways: listGateways(ctx.home, ctx.now()).map((gateway) => gateway.owner),
    phrase: uninstallPhrase(input.full),
  };
}

function assertRemovable(ctx: Context, { directory, method, flat }: Install, full: boolean): void {
  // Anything but a checkout shares its folder with other packages, or belongs to a package manager.
  if (method !== 'git') throw installManaged(method);
  const { root, source } = ctx.home;
  if (flat && (!full || directory !== root)) throw unsafe(directory, 'flat');
  if (full && ctx.home.pinnedProfile) throw unsafe(root, 'one_profile');
  if (full && source === 'demo') throw unsafe(root, 'demo');
  for (const folder of full ? [directory, root] : [directory]) {
    if (isWithin(folder, realPath(userHome(ctx.env)))) throw unsafe(folder, 'holds_user_home');
    if (isWithin(folder, realPath(ctx.dataDirectory))) throw unsafe(folder, 'holds_our_data');
  }
  if (full && !looksLikeHome(root)) throw unsafe(root, 'not_a_home');
}

function chooseExportFolder(ctx: Context, install: Install, named: string | undefined): string {
  const own = realPath(userHome(ctx.env));
  const folder = named
    ? realPath(resolveUserPath(named, ctx.env))
    : path.join(own, `hermes-export-${compactTime(ctx.now())}`);
  const isInside = [ctx.home.root, install.directory].some((doomed) => isWithin(doomed, folder));
  const isTaken = fs.existsSync(folder) && (!fs.statSync(folder).isDirectory() || fs.readdirSync(folder).length > 0);
  if (!isInside && !isTaken && (ctx.home.source !== 'demo' || isWithin(own, folder))) return folder;
  const message = `The export cannot go to ${folder}. Name a new or empty folder outside the Hermes home and the install.`;
  throw new AppError('export_place_invalid', message, { path: folder });
}

function unsafe(folder: string, why: keyof typeof HAZARDS): AppError {
  return new AppError('uninstall_unsafe', `memdesk will not delete ${folder}: ${HAZARDS[why]}.`, { path: folder, why });
}
