import type { Status } from './status';

export const memoryErrors = {
  revision_not_found: 404 as Status<{ id: number }>,
  nothing_to_undo: 409,
  undo_conflict: 409 as Status<{ entry: string }>,
  already_undone: 409,
  undo_profile_gone: 409,
  entry_erased: 409 as Status<{ entry: string }>,
  nothing_to_repair: 409 as Status<{ file: string }>,
  move_incomplete: 409 as Status<{ reason: string }>,
  invalid_import: 400 as Status<{ kind: string; cause: string }>,
};

/** Why a memory write was refused. The names follow Hermes's own classes of failure. */
export const refusalErrors = {
  invalid_args: 400,
  invalid_content: 400 as Status<{ cause: string; entry?: string }>,
  missing_content: 400,
  missing_old_text: 400,
  no_match: 409,
  ambiguous: 409,
  stale_entry: 409,
  over_budget: 409 as Status<{ used: number; usedAfter: number; limit: number; over: number }>,
  would_empty: 409,
  scan_blocked: 409 as Status<{ rules: string[]; operation: number }>,
  drift: 409 as Status<{ file: string; chars: number; limit: number }>,
  read_failed: 409 as Status<{ file: string; encoding: string }>,
};
