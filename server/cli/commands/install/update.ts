import { Option, type Command } from 'commander';
import { AppError } from '@/server/rules/errors';
import { DRIVERS, type Driver } from '@/server/rules/install/update';
import { examples } from '../../help';
import { note } from '../../invocation';
import { wholeNumber } from '../../options';
import { registerConfig } from './config';
import { pointIdOf, registerRestorePoints } from './restore-points';
import { registerUninstall } from './uninstall';
import { installAction, installDirOption, progress, requireConsent, yesOption } from './update-shared';

const loadSchemas = () => import('@/server/services/install/update/schemas');
const loadStarter = () => import('@/server/services/install/update/start-run');
const loadViews = () => import('./update-views');
const loadFollower = () => import('./update-follow');
const loadRunning = () => Promise.all([loadStarter(), loadFollower()]);

interface UpdateOptions {
  check?: boolean;
  branch?: string;
  driver: Driver;
  conversations: boolean;
}

export function registerUpdate(program: Command): void {
  const update = program
    .command('update')
    .description('update Hermes, with a restore point first and a rollback if it cannot start')
    .option('--check', 'only show what an update would do')
    .option('--branch <name>', "update from this branch (default: the install's channel, or main)")
    .addOption(
      new Option('--driver <driver>', "hermes runs the install's own updater; git is built in")
        .choices(DRIVERS)
        .default('hermes'),
    )
    .option('--no-conversations', 'leave state.db out of the restore point')
    .addOption(installDirOption())
    .addOption(yesOption())
    .addHelpText(
      'after',
      examples([
        'memdesk update --check',
        'memdesk update',
        'memdesk update --driver git --branch main --yes',
        'memdesk update history',
      ]),
    )
    .action(
      installAction<UpdateOptions>(async (invocation) => {
        const { ctx, options, parse } = invocation;
        const [{ checkUpdate }, views, follower] = await Promise.all([
          import('@/server/services/install/update/preflight'),
          loadViews(),
          loadFollower(),
        ]);
        const input = await parse((await loadSchemas()).updateInput, options);
        progress('Asking the remote what is new…');
        const report = options.check || !options.yes ? await checkUpdate(ctx, input) : undefined;
        if (report && (options.check || report.status !== 'available'))
          return follower.printPreflight(invocation, report, !options.check);
        const run = await follower.startAndFollow(invocation, async () => {
          if (report) note(views.renderPreflight(report));
          await requireConsent(options, 'Update now?');
          return (await loadStarter()).startUpdate(ctx, input);
        });
        if (run?.outcome === 'updated') await (await import('./config-offer')).offerAfterUpdate(invocation);
      }),
    );
  registerRunCommands(update);
  registerRollback(program);
  registerRestorePoints(program);
  registerConfig(program);
  registerUninstall(program);
}

function registerRunCommands(update: Command): void {
  // A subcommand inherits --check, and would make its changes all the same.
  update.hook('preSubcommand', (_update, command) => {
    if (update.opts<UpdateOptions>().check && !['status', 'history'].includes(command.name()))
      throw new AppError('invalid_input', `"update ${command.name()}" has no --check. Nothing was changed.`);
  });

  update
    .command('status')
    .description('show a run with its log, and follow it if it is still going')
    .argument('[id]', 'a run from "update history" (default: the latest)', wholeNumber)
    .addHelpText('after', examples(['memdesk update status', 'memdesk update status 1']))
    .action(
      installAction(async (invocation) => {
        const { ctx, args, parse, print } = invocation;
        const { readStatus, showRun } = await import('@/server/services/install/update/read-status');
        const id = args[0] ? Number(args[0]) : (await readStatus(ctx)).runs[0]?.id;
        if (id === undefined) return print({ outcome: null }, () => 'There has been no update through memdesk yet.');
        const run = await showRun(ctx, await parse((await loadSchemas()).runInput, { id }));
        await (await loadFollower()).follow(invocation, run);
      }),
    );

  update
    .command('history')
    .description('list the recent updates and rollbacks')
    .action(
      installAction(async ({ ctx, print }) => {
        const { readStatus } = await import('@/server/services/install/update/read-status');
        print(await readStatus(ctx), (await loadViews()).renderHistory);
      }),
    );

  update
    .command('finish')
    .description('take up an interrupted update or rollback')
    .action(
      installAction(async (invocation) => {
        const { ctx, options } = invocation;
        const [{ finishRun, requireInterrupted }, { startAndFollow }] = await loadRunning();
        await startAndFollow(invocation, async () => {
          const { kind } = await requireInterrupted(ctx);
          await requireConsent(options, `Finish the interrupted ${kind} now?`);
          return finishRun(ctx);
        });
      }),
    );

  update
    .command('restart')
    .description('restart the gateways, with proof that they run the present code')
    .action(
      installAction(async (invocation) => {
        const { ctx, options } = invocation;
        const [{ assertRestartable, startRestart }, { startAndFollow }] = await loadRunning();
        await startAndFollow(invocation, async () => {
          assertRestartable(ctx);
          await requireConsent(options, 'Restart the gateways?');
          return startRestart(ctx);
        });
      }),
    );

  update
    .command('dismiss')
    .description('leave an interrupted run as it is, when you have put things right by hand')
    .action(
      installAction(async ({ ctx, print }) => print(await (await loadStarter()).dismissRun(ctx), () => 'Dismissed.')),
    );
}

function registerRollback(program: Command): void {
  program
    .command('rollback')
    .description('undo the last update, or go back to a restore point; needs no working Hermes')
    .argument('[id]', 'a restore point, or "latest" (default: the one from before the last update)')
    .option('--dry-run', 'only show what would change')
    .option('--memory', 'also put back MEMORY.md and USER.md')
    .option('--conversations', "also put back state.db; today's is kept beside it")
    .addOption(installDirOption())
    .addOption(yesOption())
    .addHelpText(
      'after',
      examples(['memdesk rollback --dry-run', 'memdesk rollback', 'memdesk rollback latest --memory --yes']),
    )
    .action(
      installAction<{ dryRun?: boolean; memory?: boolean; conversations?: boolean }>(async (invocation) => {
        const { ctx, options, args, parse, print } = invocation;
        const [{ planRollback }, { renderRollbackPlan }] = await Promise.all([
          import('@/server/services/install/update/plan-rollback'),
          loadViews(),
        ]);
        const id = args[0] && (await pointIdOf(ctx, args[0]));
        const input = await parse((await loadSchemas()).rollbackInput, { ...options, id });
        progress('Verifying the restore point…');
        if (options.dryRun) return print(await planRollback(ctx, input), renderRollbackPlan);
        const [{ startRollback }, { startAndFollow }] = await loadRunning();
        const { assertIdle } = await import('@/server/services/install/runs');
        await startAndFollow(invocation, async () => {
          await assertIdle(ctx);
          const plan = await planRollback(ctx, input);
          note(renderRollbackPlan(plan));
          await requireConsent(options, 'Roll back now?');
          return startRollback(ctx, { ...input, id: plan.restorePoint });
        });
      }),
    );
}
