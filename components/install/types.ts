import type { Outputs } from '@/server/api/types';

type Update = Outputs['update'];

export type Status = Update['status'];
export type RunSummary = Status['runs'][number];
export type Run = Update['run'];
export type Step = Run['steps'][number];
export type FileDiff = Run['diffs'][number];
export type Preflight = Update['check'];
export type RollbackPlan = Update['rollbackPlan'];
export type Point = Update['points']['list']['points'][number];
export type PointFile = Update['points']['show']['files'][number];
export type ConfigReport = Update['checkConfig'];
export type ConfigOption = ConfigReport['new'][number];
export type UninstallPlan = Update['uninstallPlan'];
export type UninstallReport = Update['uninstall'];
