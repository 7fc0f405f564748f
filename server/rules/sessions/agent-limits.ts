export const LEASE_MINUTES = 10;
export const MAX_AGENT_NAME_CHARS = 64;
/** Writes that agents may have waiting for approval in one profile. */
export const MAX_QUEUED_WRITES = 100;
export const MAX_MESSAGE_CHARS = 200_000;
export const MAX_MESSAGES_PER_CALL = 500;
export const MAX_MESSAGES_PER_SESSION = 100_000;
export const MAX_IMPORT_LINE_CHARS = 64_000_000;
/** One `session_search` result, as JSON. */
export const MAX_SEARCH_OUTPUT_CHARS = 40_000;
/** A session that nobody ended stops counting as open after this long without a message. */
export const OPEN_SESSION_DAYS = 7;
