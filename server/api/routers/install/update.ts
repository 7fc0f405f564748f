import { checkConfig } from '@/server/services/install/config/check-config';
import { chooseOptions } from '@/server/services/install/config/choose-options';
import { migrateConfig } from '@/server/services/install/config/migrate-config';
import { configReport, migrationReport, optionsInput } from '@/server/services/install/config/schemas';
import { planUninstall } from '@/server/services/install/uninstall/plan-uninstall';
import * as uninstallSchemas from '@/server/services/install/uninstall/schemas';
import { uninstall } from '@/server/services/install/uninstall/uninstall';
import { planRollback } from '@/server/services/install/update/plan-rollback';
import { checkUpdate } from '@/server/services/install/update/preflight';
import { markSeen, readStatus, showRun } from '@/server/services/install/update/read-status';
import * as schemas from '@/server/services/install/update/schemas';
import {
  dismissRun,
  finishRun,
  startRestart,
  startRollback,
  startUpdate,
} from '@/server/services/install/update/start-run';
import { profileInput } from '@/server/services/schemas';
import { call, GET, POST, router } from '../../trpc';
import { restorePointsRouter } from './restore-points';

export const updateRouter = router({
  status: GET('/update', 'List recent updates and rollbacks').output(schemas.updateStatus).query(call(readStatus)),

  check: GET('/update/check', 'See what an update would do; asks the remote, and changes nothing')
    .input(schemas.updateInput)
    .output(schemas.preflight)
    .query(call(checkUpdate)),

  start: POST('/update', 'Start an update; poll its run for the outcome')
    .input(schemas.updateInput)
    .output(schemas.runView)
    .mutation(call(startUpdate)),

  run: GET('/update/runs/{id}', 'Read a run with its steps and logs')
    .input(schemas.runInput)
    .output(schemas.runView)
    .query(call(showRun)),

  seen: POST('/update/runs/{id}/seen', "Note that a run's outcome has been seen")
    .input(schemas.runInput)
    .output(schemas.updateStatus)
    .mutation(call(markSeen)),

  finish: POST('/update/finish', 'Take up an interrupted update or rollback')
    .output(schemas.runView)
    .mutation(call(finishRun)),

  dismiss: POST('/update/dismiss', 'Leave an interrupted run as it is')
    .output(schemas.updateStatus)
    .mutation(call(dismissRun)),

  restart: POST('/update/restart', 'Start a run that restarts the gateways')
    .output(schemas.runView)
    .mutation(call(startRestart)),

  rollbackPlan: GET('/rollback', 'Preview a rollback')
    .input(schemas.rollbackInput)
    .output(schemas.rollbackPlan)
    .query(call(planRollback)),

  rollback: POST('/rollback', 'Start a rollback; poll its run for the outcome')
    .input(schemas.rollbackInput)
    .output(schemas.runView)
    .mutation(call(startRollback)),

  points: restorePointsRouter,

  checkConfig: GET('/profiles/{profile}/config/check', "Compare a config with Hermes's defaults")
    .input(profileInput)
    .output(configReport)
    .query(call(checkConfig)),

  migrateConfig: POST('/profiles/{profile}/config/migrate', "Back up a config and run Hermes's migration")
    .input(profileInput)
    .output(migrationReport)
    .mutation(call(migrateConfig)),

  chooseOptions: POST('/profiles/{profile}/config/options', 'Set or skip new options')
    .input(optionsInput)
    .output(configReport)
    .mutation(call(chooseOptions)),

  uninstallPlan: GET('/uninstall', 'See what an uninstall would remove')
    .input(uninstallSchemas.uninstallPlanInput)
    .output(uninstallSchemas.uninstallPlan)
    .query(call(planUninstall)),

  uninstall: POST('/uninstall', 'Export the home and uninstall Hermes')
    .input(uninstallSchemas.uninstallInput)
    .output(uninstallSchemas.uninstallReport)
    .mutation(call(uninstall)),
});
