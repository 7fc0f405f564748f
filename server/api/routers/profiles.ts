import { createProfile } from '@/server/services/profiles/create-profile';
import { describeProfiles } from '@/server/services/profiles/list-profiles';
import { createProfileInput, profileList, profileView } from '@/server/services/profiles/schemas';
import { ownerProcedure, rest, router } from '../trpc';

export const profilesRouter = router({
  list: ownerProcedure
    .meta(rest('GET', '/profiles', 'List the profiles'))
    .output(profileList)
    .query(({ ctx }) => describeProfiles(ctx)),

  create: ownerProcedure
    .meta(rest('POST', '/profiles', 'Create a profile'))
    .input(createProfileInput)
    .output(profileView)
    .mutation(({ ctx, input }) => createProfile(ctx, input)),
});
