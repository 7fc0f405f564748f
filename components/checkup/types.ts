import type { Outputs } from '@/server/api/types';

export type RoomPlan = Outputs['doctor']['planRoom'];
export type Finding = Outputs['checkup']['run']['findings'][number];
