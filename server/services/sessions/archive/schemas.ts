import { z } from 'zod';
import { profileName } from '../../schemas';
import { importReport } from '../recorded/schemas';

export const archiveInput = z.object({ profile: profileName.optional().describe('Without it, every profile.') });
export const setArchiveInput = archiveInput.extend({ enabled: z.boolean() });

const figures = z.object({
  enabled: z.boolean(),
  sessions: z.number().describe('How many it has a copy of.'),
  pruned: z.number().describe('Those of them that Hermes no longer has.'),
  due: z.number().describe('How many are still to be copied.'),
  bytes: z.number().describe('The size of their text.'),
  olderFiles: z.number().describe('How many sessions/*.json files an older Hermes left.'),
});

export const archiveStatus = figures.extend({
  enabled: z.boolean().describe('Whether it is on in any of these profiles.'),
  profiles: z.array(figures.extend({ profile: z.string() })),
});

export const archiveSwitched = archiveStatus.extend({
  imports: z
    .array(importReport.extend({ profile: z.string() }))
    .describe('Of older files, when it is first turned on.'),
});

export type ArchiveInput = z.infer<typeof archiveInput>;
export type SetArchiveInput = z.infer<typeof setArchiveInput>;
export type ArchiveStatus = z.infer<typeof archiveStatus>;
export type ArchiveSwitched = z.infer<typeof archiveSwitched>;
