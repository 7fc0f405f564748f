import type { pendingErrors as codes } from '@/server/rules/error-codes/pending';
import type { pending as english } from '../en/pending';

export const pending: typeof english = {};

export const pendingErrors: Record<keyof typeof codes, string> = {
  pending_not_found: '{message}',
  pending_decided: '{message}',
  pending_claimed: '{message}',
  pending_changed: '{message}',
  pending_invalid: '{message}',
  pending_unsupported: '{message}',
  pending_store_off: '{message}',
  pending_exists: '{message}',
  pending_folder_linked: '{message}',
  pending_incomplete: '{message}',
  decision_not_found: '{message}',
  decision_undone: '{message}',
  decision_not_kept: '{message}',
  skill_invalid: '{message}',
  skill_exists: '{message}',
  skill_changed: '{message}',
  config_uneditable: '{message}',
  config_managed: '{message}',
  config_changed: '{message}',
  config_backup_not_found: '{message}',
  config_backup_erased: '{message}',
};
