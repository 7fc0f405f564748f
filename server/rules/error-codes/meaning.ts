import type { Status } from './status';

export const meaningErrors = {
  models_not_installed: 409,
  models_install_running: 409,
  models_download_failed: 502 as Status<{ source: string; reason: string }>,
  models_no_space: 507 as Status<{ path: string; needed: string }>,
  models_damaged: 409 as Status<{ path: string }>,
  models_failed: 502 as Status<{ reason: string }>,
  endpoint_not_set: 409,
  endpoint_failed: 502 as Status<{ address: string; reason: string }>,
};
