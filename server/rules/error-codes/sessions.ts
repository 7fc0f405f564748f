export const sessionsErrors = {
  session_not_found: 404,
  message_not_found: 404,
  state_db_missing: 404,
  state_db_locked: 503,
  state_db_damaged: 500,
  state_db_unreadable: 500,
} as const;
