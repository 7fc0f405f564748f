import type { Status } from './status';

export const doctorErrors = {
  verdict_changed: 409 as Status<{ verdict: string }>,
  fix_not_automatic: 409 as Status<{ verdict: string }>,
  lost_not_found: 404 as Status<{ id: string }>,
};
