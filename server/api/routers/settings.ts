import { profileInput } from '@/server/services/schemas';
import { listConfigBackups, restoreConfig } from '@/server/services/settings/config-backups';
import { readDatabaseStatus, setDatabaseAside } from '@/server/services/settings/own-database';
import { readSettings } from '@/server/services/settings/read-settings';
import { repairConfig } from '@/server/services/settings/repair-config';
import {
  backupList,
  configRepair,
  databaseSetAside,
  databaseStatus,
  repairConfigInput,
  restoreConfigInput,
  settingsView,
  settingsWrite,
  updateSettingsInput,
} from '@/server/services/settings/schemas';
import { updateSettings } from '@/server/services/settings/update-settings';
import { ownerProcedure, rest, router } from '../trpc';

export const settingsRouter = router({
  read: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/settings', 'Read the memory settings in force'))
    .input(profileInput)
    .output(settingsView)
    .query(({ ctx, input }) => readSettings(ctx, input)),

  update: ownerProcedure
    .meta(rest('PATCH', '/profiles/{profile}/settings', 'Change memory settings, and nothing else in config.yaml'))
    .input(updateSettingsInput)
    .output(settingsWrite)
    .mutation(({ ctx, input }) => updateSettings(ctx, input)),

  backups: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/settings/backups', 'List the earlier versions of config.yaml'))
    .input(profileInput)
    .output(backupList)
    .query(({ ctx, input }) => listConfigBackups(ctx, input)),

  restore: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/settings/restore', 'Put back an earlier config.yaml'))
    .input(restoreConfigInput)
    .output(settingsWrite)
    .mutation(({ ctx, input }) => restoreConfig(ctx, input)),

  repair: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/settings/repair', 'Put back the values that a migration damaged'))
    .input(repairConfigInput)
    .output(configRepair)
    .mutation(({ ctx, input }) => repairConfig(ctx, input)),

  database: ownerProcedure
    .meta(rest('GET', '/database', "Say whether memdesk's own database is damaged, or was deleted"))
    .output(databaseStatus)
    .query(({ ctx }) => readDatabaseStatus(ctx)),

  setDatabaseAside: ownerProcedure
    .meta(rest('POST', '/database/set-aside', 'Rename a damaged database, and start a new one'))
    .output(databaseSetAside)
    .mutation(({ ctx }) => setDatabaseAside(ctx)),
});
