import { z } from 'zod';

export const profileView = z.object({ name: z.string(), path: z.string(), active: z.boolean() });
export const profileList = z.object({ profiles: z.array(profileView) });
export const createProfileInput = z.object({ name: z.string().max(200) });

export type ProfileView = z.infer<typeof profileView>;
