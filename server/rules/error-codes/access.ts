import type { Status } from './status';

export const accessErrors = {
  too_many_attempts: 429 as Status<{ seconds: number }>,
  browser_not_found: 404 as Status<{ id: string }>,
  no_outside_address: 409,
  host_unavailable: 409 as Status<{ host: string }>,
};
