export const agentsErrors = {
  owner_only: 403,
  profile_not_granted: 403,
  token_exists: 409,
  token_not_found: 404,
  session_ended: 409,
  session_full: 409,
  session_read_only: 409,
} as const;
