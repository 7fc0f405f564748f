import { profileInput } from '@/server/services/schemas';
import { listConfigBackups, restoreConfig } from '@/server/services/settings/config-backups';
import { readDatabaseStatus, setDatabaseAside } from '@/server/services/settings/own-database';
import { readSettings } from '@/server/services/settings/read-settings';
import { repairConfig } from '@/server/services/settings/repair-config';
import * as schemas from '@/server/services/settings/schemas';
import { updateSettings } from '@/server/services/settings/update-settings';
import { call, GET, PATCH, POST, router } from '../trpc';

export const settingsRouter = router({
  read: GET('/profiles/{profile}/settings', 'Read the memory settings in force')
    .input(profileInput)
    .output(schemas.settingsView)
    .query(call(readSettings)),

  update: PATCH('/profiles/{profile}/settings', 'Change memory settings, and nothing else in config.yaml')
    .input(schemas.updateSettingsInput)
    .output(schemas.settingsWrite)
    .mutation(call(updateSettings)),

  backups: GET('/profiles/{profile}/settings/backups', 'List the earlier versions of config.yaml')
    .input(profileInput)
    .output(schemas.backupList)
    .query(call(listConfigBackups)),

  restore: POST('/profiles/{profile}/settings/restore', 'Put back an earlier config.yaml')
    .input(schemas.restoreConfigInput)
    .output(schemas.settingsWrite)
    .mutation(call(restoreConfig)),

  repair: POST('/profiles/{profile}/settings/repair', 'Put back the values that a migration damaged')
    .input(schemas.repairConfigInput)
    .output(schemas.configRepair)
    .mutation(call(repairConfig)),

  database: GET('/database', "Say whether memdesk's own database is damaged, or was deleted")
    .output(schemas.databaseStatus)
    .query(call(readDatabaseStatus)),

  setDatabaseAside: POST('/database/set-aside', 'Rename a damaged database, and start a new one')
    .output(schemas.databaseSetAside)
    .mutation(call(setDatabaseAside)),
});
