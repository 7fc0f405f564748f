import type { Status } from './status';

export const pendingErrors = {
  pending_not_found: 404 as Status<{ id: string }>,
  pending_decided: 409 as Status<{ id: string; outcome: string }>,
  pending_claimed: 409 as Status<{ id: string }>,
  pending_changed: 409 as Status<{ id: string }>,
  pending_invalid: 409 as Status<{ id: string; fault: string; path: string }>,
  pending_unsupported: 409 as Status<{ id: string }>,
  pending_store_off: 409 as Status<{ file: string }>,
  pending_superseded: 409 as Status<{ id: string }>,
  pending_replayed: 409 as Status<{ id: string }>,
  pending_lossy: 409 as Status<{ id: string }>,
  pending_competes: 409 as Status<{ id: string }>,
  pending_duplicate: 409 as Status<{ id: string; twin: string }>,
  pending_hermes_only: 409 as Status<{ id: string }>,
  pending_exists: 409 as Status<{ id: string }>,
  pending_folder_linked: 409 as Status<{ path: string }>,
  pending_incomplete: 409 as Status<{ failed: number }>,
  decision_not_found: 404,
  decision_undone: 409 as Status<{ id?: number }>,
  decision_not_kept: 409 as Status<{ id: string }>,
};
