export const JOB_KINDS = ['erase', 'restore_point', 'restore', 'uninstall'] as const;
export const JOB_STEPS = ['starting', 'copying', 'verifying', 'records', 'points', 'searching', 'removing'] as const;

export type JobKind = (typeof JOB_KINDS)[number];
export type JobStep = (typeof JOB_STEPS)[number];

export interface Progress {
  step: JobStep;
  /** From 0 to 1, within the step. Absent when it cannot be told. */
  fraction?: number;
}

export const JOB_STEP_TITLES: Record<JobStep, string> = {
  starting: 'Starting',
  copying: 'Copying',
  verifying: 'Verifying the copy',
  records: 'Going through memdesk’s records',
  points: 'Going through the restore points',
  searching: 'Looking in Hermes’s files',
  removing: 'Removing Hermes',
};
