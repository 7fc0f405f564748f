/** In the order in which they are tried: the first that applies is the verdict. */
export const VERDICTS = [
  'disabled',
  'blocked',
  'stale_snapshot',
  'saved',
  'staged',
  'contradicted',
  'moved',
  'other_profile',
  'rejected',
  'removed',
  'refused',
  'declined',
  'no_result',
  'claimed_not_saved',
  'asked_not_saved',
  'only_in_env',
  'unsure',
  'only_mentioned',
  'not_found',
] as const;

export type Verdict = (typeof VERDICTS)[number];

/** The lost list also has writes that the user may well have stopped on purpose. Those are not called lost. */
export function isLost({ kind }: { kind: Verdict }): boolean {
  return kind !== 'declined' && kind !== 'no_result';
}

/** `none` is "none detected", which is less than `ok`: we saw nothing, and may not be able to see everything. */
export const CHECK_STATUSES = ['ok', 'found', 'none', 'warning', 'problem', 'unknown', 'skipped'] as const;
export type CheckStatus = (typeof CHECK_STATUSES)[number];

export const FACT_CHECKS = [
  'settings',
  'memory',
  'scan',
  'open_chats',
  'queue',
  'skills',
  'provider',
  'other_profiles',
  'rejections',
  'history',
  'tool_calls',
  'claims',
  'requests',
  'env',
  'mentions',
] as const;

export const HEALTH_CHECKS = ['config', 'files', 'usage', 'blocked', 'queue', 'open_chats', 'writers'] as const;

export type CheckId = (typeof FACT_CHECKS)[number] | (typeof HEALTH_CHECKS)[number];
