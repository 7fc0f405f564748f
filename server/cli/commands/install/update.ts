import { DRIVERS } from '@/server/rules/install/update';
import { command, wholeNumber, wrongUsage, type Command } from '../../command';
import { note } from '../../format';
import { progress } from '../../progress';
import { requireConsent } from '../../prompt';
import { registerConfig } from './config';
import { pointIdOf, registerRestorePoints } from './restore-points';
import { registerUninstall } from './uninstall';
import { renderHistory, renderPreflight, renderRollbackPlan } from './update-views';

const schemas = () => import('@/server/services/install/update/schemas');
const loadStarter = () => import('@/server/services/install/update/start-run');
const loadStatus = () => import('@/server/services/install/update/read-status');
const loadFollower = () => import('./update-follow');

export function registerUpdate(program: Command): void {
  const update = command(
    program,
    'update',
    'update Hermes, with a restore point first and a rollback if it cannot start',
  )
    .option('--check', 'only show what an update would do')
    .option('--branch <name>', "update from this branch (default: the install's channel, or main)")
    .choice('--driver <driver>', "hermes runs the install's own updater; git is built in", DRIVERS, 'hermes')
    .option('--no-conversations', 'leave state.db out of the restore point')
    .installDir()
    .yes()
    .examples('update --check', 'update', 'update --driver git --branch main --yes', 'update history')
    .run<{ check?: boolean; branch?: string }>(async (invocation) => {
      const { ctx, options, parse } = invocation;
      const { checkUpdate } = await import('@/server/services/install/update/preflight');
      const { printPreflight, startAndFollow } = await loadFollower();
      const input = await parse((await schemas()).updateInput, options);
      progress('Asking the remote what is new…');
      const report = options.check || !options.yes ? await checkUpdate(ctx, input) : undefined;
      if (report && (options.check || report.status !== 'available'))
        return printPreflight(invocation, report, !options.check);
      const run = await startAndFollow(invocation, async () => {
        if (report) note(renderPreflight(report));
        await requireConsent(options, 'Update now?');
        return (await loadStarter()).startUpdate(ctx, input);
      });
      if (run?.outcome === 'updated') await (await import('./config-offer')).offerAfterUpdate(invocation);
    });
  registerRunCommands(update);
  registerRollback(program);
  registerRestorePoints(program);
  registerConfig(program);
  registerUninstall(program);
}

function registerRunCommands(update: Command): void {
  // A subcommand inherits --check, and would make its changes all the same.
  update.hook('preSubcommand', (_update, subcommand) => {
    if (update.opts<{ check?: boolean }>().check && !['status', 'history'].includes(subcommand.name()))
      throw wrongUsage(`"update ${subcommand.name()}" has no --check. Nothing was changed.`);
  });

  command(update, 'status', 'show a run with its log, and follow it if it is still going')
    .argument('[id]', 'a run from "update history" (default: the latest)', wholeNumber)
    .examples('status', 'status 1')
    .run(async (invocation, named?: number) => {
      const { ctx, parse, print } = invocation;
      const { readStatus, showRun } = await loadStatus();
      const id = named ?? (await readStatus(ctx)).runs[0]?.id;
      if (id === undefined) return print({ outcome: null }, () => 'There has been no update through memdesk yet.');
      const run = await showRun(ctx, await parse((await schemas()).runInput, { id }));
      await (await loadFollower()).follow(invocation, run);
    });

  command(update, 'history', 'list the recent updates and rollbacks').run(async ({ ctx, print }) => {
    print(await (await loadStatus()).readStatus(ctx), renderHistory);
  });

  command(update, 'finish', 'take up an interrupted update or rollback').run(async (invocation) => {
    const { ctx, options } = invocation;
    const { finishRun, requireInterrupted } = await loadStarter();
    await (
      await loadFollower()
    ).startAndFollow(invocation, async () => {
      const { kind } = await requireInterrupted(ctx);
      await requireConsent(options, `Finish the interrupted ${kind} now?`);
      return finishRun(ctx);
    });
  });

  command(update, 'restart', 'restart the gateways, with proof that they run the present code').run(
    async (invocation) => {
      const { ctx, options } = invocation;
      const { assertRestartable, startRestart } = await loadStarter();
      await (
        await loadFollower()
      ).startAndFollow(invocation, async () => {
        assertRestartable(ctx);
        await requireConsent(options, 'Restart the gateways?');
        return startRestart(ctx);
      });
    },
  );

  command(update, 'dismiss', 'leave an interrupted run as it is, when you have put things right by hand').run(
    async ({ ctx, print }) => print(await (await loadStarter()).dismissRun(ctx), () => 'Dismissed.'),
  );
}

function registerRollback(program: Command): void {
  command(program, 'rollback', 'undo the last update, or go back to a restore point; needs no working Hermes')
    .argument('[id]', 'a restore point, or "latest" (default: the one from before the last update)')
    .option('--dry-run', 'only show what would change')
    .option('--memory', 'also put back MEMORY.md and USER.md')
    .option('--conversations', "also put back state.db; today's is kept beside it")
    .installDir()
    .yes()
    .examples('rollback --dry-run', 'rollback', 'rollback latest --memory --yes')
    .run<{ dryRun?: boolean }>(async (invocation, typed?: string) => {
      const { ctx, options, parse, print } = invocation;
      const { planRollback } = await import('@/server/services/install/update/plan-rollback');
      const id = typed && (await pointIdOf(ctx, typed));
      const input = await parse((await schemas()).rollbackInput, { ...options, id });
      progress('Verifying the restore point…');
      if (options.dryRun) return print(await planRollback(ctx, input), renderRollbackPlan);
      const { startRollback } = await loadStarter();
      const { assertIdle } = await import('@/server/services/install/runs');
      await (
        await loadFollower()
      ).startAndFollow(invocation, async () => {
        await assertIdle(ctx);
        const plan = await planRollback(ctx, input);
        note(renderRollbackPlan(plan));
        await requireConsent(options, 'Roll back now?');
        return startRollback(ctx, { ...input, id: plan.restorePoint });
      });
    });
}
