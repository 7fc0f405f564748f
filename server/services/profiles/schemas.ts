import { z } from 'zod';
import { profileName } from '../schemas';

export const profileView = z.object({ name: z.string(), path: z.string(), active: z.boolean() });
export const profileList = z.object({ profiles: z.array(profileView) });
export const createProfileInput = z.object({
  name: z.string().max(200),
  clone: profileName.optional().describe('A profile whose config, keys, SOUL.md, memory and skills it starts with.'),
});

const earlierRecords = z.object({
  id: z.string(),
  name: z.string(),
  path: z.string().describe('Where its folder was last seen.'),
  revisions: z.number(),
  conversations: z.number(),
  tokens: z.number(),
  restorePoints: z.number(),
  candidates: z.array(z.string()).describe('The profiles that it may be today.'),
  unanswered: z.boolean(),
});
export const earlierList = z.object({ records: z.array(earlierRecords) });
export const earlierInput = z.object({ id: z.string().min(1).max(200) });
export const claimInput = earlierInput.extend({ profile: profileName });

export type EarlierRecords = z.infer<typeof earlierRecords>;
export type EarlierList = z.infer<typeof earlierList>;
export type EarlierInput = z.infer<typeof earlierInput>;
export type ClaimInput = z.infer<typeof claimInput>;
export type ProfileView = z.infer<typeof profileView>;
export type CreateProfileInput = z.infer<typeof createProfileInput>;
