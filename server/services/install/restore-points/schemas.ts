import { z } from 'zod';
import { FILE_KINDS, POINT_HEALTH, POINT_KINDS } from '@/server/rules/install/update';
import { profileName, timestamp } from '../../schemas';
import { noticeView } from '../update/schemas';

const pointId = z.string().min(1).max(200).describe('A restore point, such as "20261225-084500".');
export const pointInput = z.object({ id: pointId });

export const pointView = z
  .object({
    id: z.string(),
    damaged: z.boolean().describe('Its manifest cannot be read, so it can only be deleted.'),
    kind: z.enum(POINT_KINDS).optional(),
    label: z.string().optional(),
    createdAt: timestamp.optional(),
    bytes: z.number(),
    conversations: z.boolean().describe('It holds state.db.'),
    version: z.string().optional(),
    commit: z.string().optional(),
    profiles: z.array(z.string()),
    health: z.enum(POINT_HEALTH).describe('Whether Hermes could start when it was made.'),
    deletedProfiles: z.array(z.string()).describe('Those of its profiles that can be brought back.'),
  })
  .meta({ id: 'RestorePoint' });

export const pointList = z.object({ points: z.array(pointView), folder: z.string() });

export const pointDetail = pointView.extend({
  files: z.array(z.object({ profile: z.string(), path: z.string(), kind: z.enum(FILE_KINDS), bytes: z.number() })),
});

export const createPointInput = z.object({
  label: z.string().trim().max(200).optional(),
  conversations: z.boolean().default(true).describe('False leaves out state.db, which is most of the size.'),
});

export const restoreFileInput = z.object({
  id: pointId,
  profile: profileName,
  path: z.string().min(1).max(1000).describe('As the point lists it, such as "cron/jobs.json".'),
});

export const restoredFile = z.object({
  profile: z.string(),
  path: z.string(),
  changed: z.boolean(),
  savedPoint: z.string().optional().describe('The restore point that holds what was overwritten.'),
  notices: z.array(noticeView),
});

export const bringBackInput = z.object({
  id: pointId,
  profile: profileName,
  name: profileName.optional().describe('Another name for it, if its own is taken.'),
});

export const broughtBack = z.object({ name: z.string(), path: z.string(), notices: z.array(noticeView) });

export type BringBackInput = z.infer<typeof bringBackInput>;
export type BroughtBack = z.infer<typeof broughtBack>;
export type PointInput = z.infer<typeof pointInput>;
export type PointView = z.infer<typeof pointView>;
export type PointList = z.infer<typeof pointList>;
export type PointDetail = z.infer<typeof pointDetail>;
export type CreatePointInput = z.infer<typeof createPointInput>;
export type RestoreFileInput = z.infer<typeof restoreFileInput>;
export type RestoredFile = z.infer<typeof restoredFile>;
