import type { Outputs } from '@/server/api/types';

export type Diagnosis = Outputs['doctor']['diagnose'];
export type Check = Diagnosis['checks'][number];
export type Evidence = Diagnosis['evidence'][number];
export type Fix = NonNullable<Diagnosis['fix']>;
export type LostItem = Outputs['doctor']['lost']['items'][number];
