import type { Status } from './status';

export const agentsErrors = {
  owner_only: 403,
  profile_not_granted: 403 as Status<{ profile: string }>,
  token_exists: 409 as Status<{ name: string }>,
  token_not_found: 404 as Status<{ id: string }>,
};
