/** The HTTP status that REST answers for a code. It carries the type of that code's details, for the compiler alone. */
export type Status<Details> = number & { details?: Details };

/** Why a memory write was refused. The names follow Hermes's own classes of failure. */
const REFUSALS = {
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

export type RefusalCode = keyof typeof REFUSALS;

const GENERAL = {
  invalid_input: 400 as Status<{ field?: string; fault?: string; limit?: number; setting?: string }>,
  unauthorized: 401,
  forbidden: 403,
  foreign_host: 403 as Status<{ host: string }>,
  foreign_origin: 403,
  not_found: 404 as Status<{ subject: string }>,
  method_not_allowed: 405 as Status<{ allowed: string }>,
  home_not_found: 404 as Status<{ path: string; source: string }>,
  profile_not_found: 404 as Status<{ profile: string; known: string[] }>,
  profile_exists: 409 as Status<{ profile: string; path: string }>,
  records_of_another: 409 as Status<{ name: string; profile: string }>,
  invalid_profile_name: 400 as Status<{ profile: string; reserved: string[] }>,
  config_invalid: 409 as Status<{
    path: string;
    place: string;
    cause: string;
    kind: string;
    line?: number;
    key?: string;
  }>,
  file_changed: 409 as Status<{ path: string }>,
  data_too_new: 409 as Status<{ path: string }>,
  data_unreadable: 500 as Status<{ path: string }>,
  data_record_unreadable: 500 as Status<{ column: string }>,
  data_busy: 503 as Status<{ path: string }>,
  port_in_use: 409 as Status<{ port: number }>,
  too_large: 413 as Status<{ subject: string; limit: string }>,
  permission_denied: 500 as Status<{ path: string }>,
  io_error: 500 as Status<{ path: string; reason: string; fault?: string }>,
  internal: 500,
  cancelled: 409 as Status<{ kind: string }>,
  lock_timeout: 503 as Status<{ path: string; seconds: number }>,
  disk_full: 507 as Status<{ path: string }>,
};

const MEMORY = {
  revision_not_found: 404 as Status<{ id: number }>,
  nothing_to_undo: 409,
  undo_conflict: 409 as Status<{ entry: string }>,
  already_undone: 409,
  undo_profile_gone: 409,
  entry_erased: 409 as Status<{ entry: string }>,
  nothing_to_repair: 409 as Status<{ file: string }>,
  move_incomplete: 409 as Status<{ reason: string }>,
  invalid_import: 400 as Status<{ kind: string; cause: string }>,
  ...REFUSALS,
};

const SETTINGS = {
  config_uneditable: 409 as Status<{ key: string; path: string }>,
  config_managed: 409 as Status<{ key: string }>,
  config_changed: 409 as Status<{ id: number; keys: string[] }>,
  config_backup_not_found: 404,
  config_backup_erased: 409 as Status<{ id: number }>,
  config_value_unknown: 409 as Status<{ key: string }>,
};

const MEANING = {
  models_not_installed: 409,
  models_install_running: 409,
  models_download_failed: 502 as Status<{ source: string; reason: string }>,
  models_no_space: 507 as Status<{ path: string; needed: string }>,
  models_damaged: 409 as Status<{ path: string }>,
  models_failed: 502 as Status<{ reason: string }>,
  endpoint_not_set: 409,
  endpoint_failed: 502 as Status<{ address: string; reason: string }>,
};

const CHECKUP = {
  finding_not_found: 404 as Status<{ id: string }>,
  room_batch_not_found: 404,
};

const PENDING = {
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

const SKILLS = {
  skill_invalid: 400 as Status<{ name: string; cause: string }>,
  skill_exists: 409 as Status<{ name: string; path: string }>,
  skill_changed: 409 as Status<{ name: string }>,
  skill_stale: 409 as Status<{ name: string; file: string; cause: string }>,
  skill_blocked: 409 as Status<{ name: string; file: string; cause: string }>,
  skill_guess: 409 as Status<{ name: string; file: string; line: number }>,
  skill_waits: 409 as Status<{ earlier: string }>,
  skill_change_not_found: 404 as Status<{ id: number }>,
};

const SESSIONS = {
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

const INSTALL = {
  install_not_found: 404 as Status<{ path: string }>,
  not_an_install: 400 as Status<{ path: string }>,
  install_not_named: 409 as Status<{ path: string }>,
  install_managed: 409 as Status<{ method: string; command: string }>,
  flat_install: 409 as Status<{ path: string; files: string }>,
  dirty_checkout: 409 as Status<{ path: string; files: string }>,
  invalid_branch: 400 as Status<{ branch: string }>,
  branch_not_found: 404 as Status<{ branch: string }>,
  remote_unreachable: 502 as Status<{ remote: string; reason: string }>,
  remote_needs_login: 502 as Status<{ remote: string; path: string }>,
  git_failed: 500 as Status<{ command: string; path: string; reason: string }>,
  driver_unsupported: 409,
  launcher_missing: 409 as Status<{ path: string }>,
  installer_missing: 409 as Status<{ path: string }>,
  not_enough_space: 507 as Status<{ path: string; needed: string; free: string; fitsWithoutConversations: boolean }>,
  update_running: 409 as Status<{ pid: number }>,
  update_unfinished: 409,
  update_interrupted: 500 as Status<{ unfinished: boolean }>,
  update_run_not_found: 404 as Status<{ id: number }>,
  nothing_to_finish: 409,
  updater_refused: 409 as Status<{ reason: string }>,
  updater_failed: 500 as Status<{ reason: string }>,
  syntax_check_failed: 500 as Status<{ reason: string }>,
  dependencies_failed: 500 as Status<{ reason: string }>,
  import_probe_failed: 500 as Status<{ reason: string }>,
  home_altered: 500 as Status<{ profile: string; reason: string }>,
  database_copy_failed: 500 as Status<{ path: string; reason: string }>,
  database_in_use: 409 as Status<{ path: string; pids: string }>,
  restore_point_not_found: 404 as Status<{ id: string }>,
  restore_point_damaged: 409 as Status<{ id: string; file: string }>,
  restore_point_needed: 409 as Status<{ id: string }>,
  restore_point_mismatch: 409 as Status<{ id: string; path: string }>,
  nothing_to_roll_back: 409 as Status<{ why: string }>,
  config_migration_failed: 500 as Status<{ reason: string; id?: string }>,
  config_too_old: 409 as Status<{ path: string; version: number }>,
  config_option_unknown: 400 as Status<{ key: string }>,
  config_option_invalid: 400 as Status<{ key: string; type: string }>,
  confirmation_required: 400 as Status<{ phrase: string }>,
  gateway_still_running: 409 as Status<{ profile: string; pid: string }>,
  uninstall_unsafe: 409 as Status<{ path: string; why: string }>,
  export_place_invalid: 400 as Status<{ path: string }>,
  export_damaged: 500 as Status<{ path: string }>,
  demo_install_failed: 500 as Status<{ reason: string }>,
};

const DOCTOR = {
  verdict_changed: 409 as Status<{ verdict: string }>,
  fix_not_automatic: 409 as Status<{ verdict: string }>,
  lost_not_found: 404 as Status<{ id: string }>,
};

const AGENTS = {
  owner_only: 403,
  profile_not_granted: 403 as Status<{ profile: string }>,
  token_exists: 409 as Status<{ name: string }>,
  token_not_found: 404 as Status<{ id: string }>,
};

const PROVIDERS = {
  unknown_provider: 404 as Status<{
    provider: string;
    known: (
      'holographic' | 'honcho' | 'hindsight' | 'mem0' | 'supermemory' | 'openviking' | 'retaindb' | 'byterover'
    )[];
  }>,
  no_provider: 409 as Status<{ profile: string }>,
  provider_not_configured: 409 as Status<{ provider: string; missing: string }>,
  provider_bad_setting: 409 as Status<{ provider: string; setting: string }>,
  provider_needs_user: 409 as Status<{ provider: string }>,
  provider_key_needed: 400 as Status<{ provider: string }>,
  provider_unsupported: 409 as Status<{ provider: string; operation: string }>,
  provider_bad_id: 400 as Status<{ provider: string; id: string }>,
  provider_memory_not_found: 404 as Status<{ provider: string; id: string }>,
  provider_text_too_long: 413 as Status<{ provider: string; limit: number; chars: number }>,
  provider_not_installed: 409 as Status<{ provider: string; profile: string }>,
  provider_unconfirmed: 409 as Status<{ provider: string; entry: string }>,
  provider_not_recalled: 409 as Status<{ provider: string; entry: string }>,
  provider_hidden: 409 as Status<{ provider: string; setting: string }>,
  provider_per_user: 409 as Status<{ provider: string; setting: string; platform: string }>,
  provider_store_uncertain: 502 as Status<{ provider: string; reason: string; cause: string }>,
  // Never 401: that would tell our own caller that its token is wrong.
  provider_bad_key: 502 as Status<{ provider: string; status: number }>,
  provider_rate_limited: 429 as Status<{ provider: string; seconds?: number }>,
  provider_timeout: 504 as Status<{ provider: string; seconds: number }>,
  provider_unreachable: 502 as Status<{ provider: string; address: string; reason: string }>,
  provider_redirect: 502 as Status<{ provider: string; address: string }>,
  provider_reply_too_large: 502 as Status<{ provider: string; limit: string }>,
  provider_bad_reply: 502 as Status<{ provider: string; reason: string }>,
  provider_reported_error: 502 as Status<{ provider: string; reason: string }>,
  provider_http_error: 502 as Status<{ provider: string; status: number; reason: string }>,
  provider_command_failed: 502 as Status<{ provider: string; reason: string }>,
  provider_busy: 503 as Status<{ path: string; seconds: number }>,
  provider_file_unreadable: 409 as Status<{ path: string; reason: string }>,
  provider_read_only: 409 as Status<{ path: string }>,
  plugin_not_in_catalog: 404 as Status<{ name: string; found: boolean }>,
  plugin_removed: 409 as Status<{ name: string; reason: string }>,
  plugin_no_hermes: 409,
  plugin_pin_changed: 409 as Status<{ name: string }>,
  plugin_provider_changed: 409 as Status<{ provider: string }>,
  plugin_install_running: 409,
  plugin_install_failed: 502 as Status<{ name: string; reason: string }>,
  plugin_not_verified: 502 as Status<{ name: string; path: string }>,
  provider_demo_sealed: 409,
};

const ACCESS = {
  too_many_attempts: 429 as Status<{ seconds: number }>,
  browser_not_found: 404 as Status<{ id: string }>,
  no_outside_address: 409,
  host_unavailable: 409 as Status<{ host: string }>,
};

const SERVICE = {
  service_unsupported: 409,
  service_not_ours: 409 as Status<{ path: string }>,
  service_is_self: 409,
  service_failed: 500 as Status<{ command: string; cause: string }>,
  service_not_started: 500 as Status<{ logs: string }>,
};

const NOTIFICATIONS = {
  channel_not_found: 404 as Status<{ id: number }>,
  channel_exists: 409 as Status<{ id: number }>,
  channel_address_invalid: 400 as Status<{ fault: 'malformed' | 'no_topic' }>,
  channel_unreachable: 502 as Status<{ host: string; cause: string }>,
  channel_refused: 502 as Status<{
    host: string;
    status: number;
    fault: 'credentials' | 'redirect' | 'other';
    /** The wait that it asked for. */
    seconds?: number;
  }>,
};

export const ERROR_STATUS = {
  ...GENERAL,
  ...MEMORY,
  ...SETTINGS,
  ...MEANING,
  ...CHECKUP,
  ...PENDING,
  ...SKILLS,
  ...SESSIONS,
  ...INSTALL,
  ...DOCTOR,
  ...AGENTS,
  ...PROVIDERS,
  ...ACCESS,
  ...SERVICE,
  ...NOTIFICATIONS,
};
