import { checkConfig } from '@/server/services/install/config/check-config';
import { chooseOptions } from '@/server/services/install/config/choose-options';
import { migrateConfig } from '@/server/services/install/config/migrate-config';
import { configReport, migrationReport, optionsInput } from '@/server/services/install/config/schemas';
import { planUninstall } from '@/server/services/install/uninstall/plan-uninstall';
import {
  uninstallInput,
  uninstallPlan,
  uninstallPlanInput,
  uninstallReport,
} from '@/server/services/install/uninstall/schemas';
import { uninstall } from '@/server/services/install/uninstall/uninstall';
import { planRollback } from '@/server/services/install/update/plan-rollback';
import { checkUpdate } from '@/server/services/install/update/preflight';
import { markSeen, readStatus, showRun } from '@/server/services/install/update/read-status';
import {
  preflight,
  rollbackInput,
  rollbackPlan,
  runInput,
  runView,
  updateInput,
  updateStatus,
} from '@/server/services/install/update/schemas';
import {
  dismissRun,
  finishRun,
  startRestart,
  startRollback,
  startUpdate,
} from '@/server/services/install/update/start-run';
import { profileInput } from '@/server/services/schemas';
import { ownerProcedure, rest, router } from '../../trpc';
import { restorePointsRouter } from './restore-points';

export const updateRouter = router({
  status: ownerProcedure
    .meta(rest('GET', '/update', 'List recent updates and rollbacks'))
    .output(updateStatus)
    .query(({ ctx }) => readStatus(ctx)),

  check: ownerProcedure
    .meta(rest('GET', '/update/check', 'See what an update would do; asks the remote, and changes nothing'))
    .input(updateInput)
    .output(preflight)
    .query(({ ctx, input }) => checkUpdate(ctx, input)),

  start: ownerProcedure
    .meta(rest('POST', '/update', 'Start an update; poll its run for the outcome'))
    .input(updateInput)
    .output(runView)
    .mutation(({ ctx, input }) => startUpdate(ctx, input)),

  run: ownerProcedure
    .meta(rest('GET', '/update/runs/{id}', 'Read a run with its steps and logs'))
    .input(runInput)
    .output(runView)
    .query(({ ctx, input }) => showRun(ctx, input)),

  seen: ownerProcedure
    .meta(rest('POST', '/update/runs/{id}/seen', "Note that a run's outcome has been seen"))
    .input(runInput)
    .output(updateStatus)
    .mutation(({ ctx, input }) => markSeen(ctx, input)),

  finish: ownerProcedure
    .meta(rest('POST', '/update/finish', 'Take up an interrupted update or rollback'))
    .output(runView)
    .mutation(({ ctx }) => finishRun(ctx)),

  dismiss: ownerProcedure
    .meta(rest('POST', '/update/dismiss', 'Leave an interrupted run as it is'))
    .output(updateStatus)
    .mutation(({ ctx }) => dismissRun(ctx)),

  restart: ownerProcedure
    .meta(rest('POST', '/update/restart', 'Start a run that restarts the gateways'))
    .output(runView)
    .mutation(({ ctx }) => startRestart(ctx)),

  rollbackPlan: ownerProcedure
    .meta(rest('GET', '/rollback', 'Preview a rollback'))
    .input(rollbackInput)
    .output(rollbackPlan)
    .query(({ ctx, input }) => planRollback(ctx, input)),

  rollback: ownerProcedure
    .meta(rest('POST', '/rollback', 'Start a rollback; poll its run for the outcome'))
    .input(rollbackInput)
    .output(runView)
    .mutation(({ ctx, input }) => startRollback(ctx, input)),

  points: restorePointsRouter,

  checkConfig: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/config/check', "Compare a config with Hermes's defaults"))
    .input(profileInput)
    .output(configReport)
    .query(({ ctx, input }) => checkConfig(ctx, input)),

  migrateConfig: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/config/migrate', "Back up a config and run Hermes's migration"))
    .input(profileInput)
    .output(migrationReport)
    .mutation(({ ctx, input }) => migrateConfig(ctx, input)),

  chooseOptions: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/config/options', 'Set or skip new options'))
    .input(optionsInput)
    .output(configReport)
    .mutation(({ ctx, input }) => chooseOptions(ctx, input)),

  uninstallPlan: ownerProcedure
    .meta(rest('GET', '/uninstall', 'See what an uninstall would remove'))
    .input(uninstallPlanInput)
    .output(uninstallPlan)
    .query(({ ctx, input }) => planUninstall(ctx, input)),

  uninstall: ownerProcedure
    .meta(rest('POST', '/uninstall', 'Export the home and uninstall Hermes'))
    .input(uninstallInput)
    .output(uninstallReport)
    .mutation(({ ctx, input }) => uninstall(ctx, input)),
});
