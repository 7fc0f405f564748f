import type { Status } from './status';

export const coreErrors = {
  invalid_input: 400 as Status<{ field?: string; fault?: string; limit?: number; setting?: string }>,
  unauthorized: 401,
  forbidden: 403,
  foreign_host: 403 as Status<{ host: string }>,
  foreign_origin: 403,
  not_found: 404 as Status<{ subject: string }>,
  method_not_allowed: 405 as Status<{ allowed: string }>,
  home_not_found: 404 as Status<{ path: string; source: string }>,
  profile_not_found: 404 as Status<{ profile: string; known: string[] }>,
  profile_exists: 409 as Status<{ profile: string; path: string }>,
  records_of_another: 409 as Status<{ name: string; profile: string }>,
  invalid_profile_name: 400 as Status<{ profile: string; reserved: string[] }>,
  config_invalid: 409 as Status<{
    path: string;
    place: string;
    cause: string;
    kind: string;
    line?: number;
    key?: string;
  }>,
  file_changed: 409 as Status<{ path: string }>,
  data_too_new: 409 as Status<{ path: string }>,
  data_unreadable: 500 as Status<{ path: string }>,
  data_record_unreadable: 500 as Status<{ column: string }>,
  data_busy: 503 as Status<{ path: string }>,
  port_in_use: 409 as Status<{ port: number }>,
  too_large: 413 as Status<{ subject: string; limit: string }>,
  permission_denied: 500 as Status<{ path: string }>,
  io_error: 500 as Status<{ path: string; reason: string; fault?: string }>,
  internal: 500,
  cancelled: 409 as Status<{ kind: string }>,
  lock_timeout: 503 as Status<{ path: string; seconds: number }>,
  disk_full: 507 as Status<{ path: string }>,
};
