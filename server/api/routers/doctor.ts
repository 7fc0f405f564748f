import { applyFix } from '@/server/services/doctor/apply-fix';
import { checkHealth } from '@/server/services/doctor/check-health';
import { diagnose } from '@/server/services/doctor/diagnose';
import { listLost } from '@/server/services/doctor/list-lost';
import { readOrigins } from '@/server/services/doctor/read-origins';
import * as schemas from '@/server/services/doctor/schemas';
import { dismissLost, saveLost, undismissLost } from '@/server/services/doctor/settle-lost';
import { profileInput, storeInput } from '@/server/services/schemas';
import { call, GET, POST, router } from '../trpc';

export const doctorRouter = router({
  diagnose: GET('/profiles/{profile}/doctor', 'Find out why the agent does not know a fact')
    .input(schemas.diagnoseInput)
    .output(schemas.diagnosis)
    .query(call(diagnose)),

  fix: POST('/profiles/{profile}/doctor/fix', "Apply the fix for a fact's verdict")
    .input(schemas.fixInput)
    .output(schemas.fixResult)
    .mutation(call(applyFix)),

  health: GET('/profiles/{profile}/doctor/health', "Check a profile's memory for anything amiss")
    .input(profileInput)
    .output(schemas.health)
    .query(call(checkHealth)),

  lost: GET('/profiles/{profile}/lost', 'List claims and refused writes whose fact is nowhere')
    .input(schemas.lostInput)
    .output(schemas.lostList)
    .query(call(listLost)),

  saveLost: POST('/profiles/{profile}/lost/{id}/save', 'Save a lost memory')
    .input(schemas.saveLostInput)
    .output(schemas.lostChange)
    .mutation(call(saveLost)),

  dismissLost: POST('/profiles/{profile}/lost/{id}/dismiss', 'Stop listing a lost memory')
    .input(schemas.dismissInput)
    .output(schemas.lostChange)
    .mutation(call(dismissLost)),

  undismissLost: POST('/profiles/{profile}/lost/{id}/undismiss', 'List a dismissed lost memory again')
    .input(schemas.lostItemInput)
    .output(schemas.lostChange)
    .mutation(call(undismissLost)),

  origins: GET('/profiles/{profile}/memory/{target}/origins', 'Say when each entry appeared and who wrote it')
    .input(storeInput)
    .output(schemas.origins)
    .query(call(readOrigins)),
});
