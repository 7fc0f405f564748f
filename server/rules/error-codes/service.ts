import type { Status } from './status';

export const serviceErrors = {
  service_unsupported: 409,
  service_not_ours: 409 as Status<{ path: string }>,
  service_is_self: 409,
  service_failed: 500 as Status<{ command: string; cause: string }>,
  service_not_started: 500 as Status<{ logs: string }>,
};
