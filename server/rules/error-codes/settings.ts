import type { Status } from './status';

export const settingsErrors = {
  config_uneditable: 409 as Status<{ key: string; path: string }>,
  config_managed: 409 as Status<{ key: string }>,
  config_changed: 409 as Status<{ id: number; keys: string[] }>,
  config_backup_not_found: 404,
  config_backup_erased: 409 as Status<{ id: number }>,
  config_value_unknown: 409 as Status<{ key: string }>,
};
