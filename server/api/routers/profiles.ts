import { claimRecords } from '@/server/services/profiles/claim-records';
import { createProfile } from '@/server/services/profiles/create-profile';
import { keepApart, listEarlierRecords } from '@/server/services/profiles/earlier-records';
import { describeProfiles } from '@/server/services/profiles/list-profiles';
import * as schemas from '@/server/services/profiles/schemas';
import { call, GET, POST, router } from '../trpc';

export const profilesRouter = router({
  list: GET('/profiles', 'List the profiles').output(schemas.profileList).query(call(describeProfiles)),

  create: POST('/profiles', 'Create a profile')
    .input(schemas.createProfileInput)
    .output(schemas.profileView)
    .mutation(call(createProfile)),

  earlier: GET('/earlier-records', 'List the records of profiles whose folder is gone')
    .output(schemas.earlierList)
    .query(call(listEarlierRecords)),

  claim: POST('/earlier-records/{id}/claim', 'Give earlier records, tokens included, to a profile')
    .input(schemas.claimInput)
    .output(schemas.earlierList)
    .mutation(call(claimRecords)),

  keepApart: POST('/earlier-records/{id}/keep-apart', 'Stop asking whose these records are')
    .input(schemas.earlierInput)
    .output(schemas.earlierList)
    .mutation(call(keepApart)),
});
