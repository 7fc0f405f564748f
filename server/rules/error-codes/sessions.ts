import type { Status } from './status';

export const sessionsErrors = {
  session_not_found: 404 as Status<{ id: string; profile: string }>,
  message_not_found: 404 as Status<{ messageId: number }>,
  state_db_missing: 404 as Status<{ path: string }>,
  state_db_locked: 503 as Status<{ path: string }>,
  state_db_damaged: 500 as Status<{ path: string; reason: string }>,
  state_db_unreadable: 500 as Status<{ path: string; reason: string }>,
  session_ended: 409 as Status<{ id: string; next?: string }>,
  session_full: 409 as Status<{ limit: string }>,
  session_read_only: 409 as Status<{ id: string }>,
};
