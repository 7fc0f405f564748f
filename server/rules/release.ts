/** The installed Hermes's version, such as "0.19.0" or "0.21.5+canary.20261001", or undefined when it is not known. */
export type Release = string | undefined;

/**
 * Where releases differ: the first one taken to have each change, and what holds when the version is unknown.
 * In doubt the scan is the wider one, since a needless warning costs less than an entry that the model never sees.
 */
const CHANGES = {
  /** The SSH, curl, wget and translate rules ask for more. */
  narrowCommands: { since: '0.21.4', ifUnknown: false },
  /** `forget_rules`, tag characters, and no end to the scanned text. */
  widerScan: { since: '0.21.5', ifUnknown: true },
  /** A quoted NAME_OF_A_VARIABLE is no secret. */
  variableNames: { since: '0.22.0', ifUnknown: false },
  /** A blocked entry's placeholder names its target. */
  targetInPlaceholder: { since: '0.22.0', ifUnknown: false },
  /** Entries may be removed from a store that holds one longer than the limit. */
  pruning: { since: '0.22.0', ifUnknown: false },
  /** `auxiliary.background_review.enabled` is read. */
  reviewSwitch: { since: '0.20.4', ifUnknown: true },
  /** Scheduled runs load memory, and can write it. */
  cronMemory: { since: '0.20.6', ifUnknown: false },
  /** The background review's edits and removals of memory wait for approval, even with approval off. */
  reviewStagesEdits: { since: '0.21.2', ifUnknown: false },
  /** Ended conversations are deleted unless `sessions.auto_prune` says no. */
  autoPrune: { since: '0.21.0', ifUnknown: true },
};

export type Change = keyof typeof CHANGES;

export function hasChange(release: Release, change: Change): boolean {
  const { since, ifUnknown } = CHANGES[change];
  const rank = rankOf(release ?? '');
  return rank === 0 ? ifUnknown : rank >= rankOf(since);
}

/** A canary counts as the release that it builds on. Zero for "0.0.0" and for what is no version. */
function rankOf(version: string): number {
  const numbers = /^v?(\d+)\.(\d+)\.(\d+)/.exec(version)?.slice(1) ?? [];
  return numbers.reduce((rank, number) => rank * 10_000 + Number(number), 0);
}
