import { claimRecords } from '@/server/services/profiles/claim-records';
import { createProfile } from '@/server/services/profiles/create-profile';
import { keepApart, listEarlierRecords } from '@/server/services/profiles/earlier-records';
import { describeProfiles } from '@/server/services/profiles/list-profiles';
import {
  claimInput,
  createProfileInput,
  earlierInput,
  earlierList,
  profileList,
  profileView,
} from '@/server/services/profiles/schemas';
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

  earlier: ownerProcedure
    .meta(rest('GET', '/earlier-records', 'List the records of profiles whose folder is gone'))
    .output(earlierList)
    .query(({ ctx }) => listEarlierRecords(ctx)),

  claim: ownerProcedure
    .meta(rest('POST', '/earlier-records/{id}/claim', 'Give earlier records, tokens included, to a profile'))
    .input(claimInput)
    .output(earlierList)
    .mutation(({ ctx, input }) => claimRecords(ctx, input)),

  keepApart: ownerProcedure
    .meta(rest('POST', '/earlier-records/{id}/keep-apart', 'Stop asking whose these records are'))
    .input(earlierInput)
    .output(earlierList)
    .mutation(({ ctx, input }) => keepApart(ctx, input)),
});
