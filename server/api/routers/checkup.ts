import { examineProposal } from '@/server/services/checkup/examine-proposal';
import { makeRoom } from '@/server/services/checkup/room/make-room';
import { planRoom } from '@/server/services/checkup/room/plan-room';
import * as roomSchemas from '@/server/services/checkup/room/schemas';
import { undoRoom } from '@/server/services/checkup/room/undo-room';
import { runCheckup } from '@/server/services/checkup/run-checkup';
import * as schemas from '@/server/services/checkup/schemas';
import { fixFinding, keepFinding } from '@/server/services/checkup/settle-finding';
import { profileInput } from '@/server/services/schemas';
import { call, GET, POST, router } from '../trpc';

export const checkupRouter = router({
  run: GET('/profiles/{profile}/checkup', 'Find what is repeated, disputed, out of date, misfiled or secret')
    .input(profileInput)
    .output(schemas.checkup)
    .query(call(runCheckup)),

  fix: POST('/profiles/{profile}/checkup/{id}/fix', "Apply a finding's fix")
    .input(schemas.fixFindingInput)
    .output(schemas.fixedFinding)
    .mutation(call(fixFinding)),

  keep: POST('/profiles/{profile}/checkup/{id}/keep', 'Stop listing a finding, or list it again')
    .input(schemas.keepFindingInput)
    .output(schemas.keptFinding)
    .mutation(call(keepFinding)),

  proposal: GET('/profiles/{profile}/pending/{id}/checkup', 'The findings that a pending write would bring')
    .input(schemas.findingInput)
    .output(schemas.findings)
    .query(call(examineProposal)),
});

export const roomRouter = router({
  planRoom: POST('/profiles/{profile}/memory/{target}/room/plan', 'Propose ways to make room; changes nothing')
    .input(roomSchemas.planInput)
    .output(roomSchemas.roomPlan)
    .query(call(planRoom)),

  makeRoom: POST('/profiles/{profile}/memory/{target}/room', 'Merge, move and save as one batch')
    .input(roomSchemas.roomInput)
    .output(roomSchemas.roomResult)
    .mutation(call(makeRoom)),

  undoRoom: POST('/profiles/{profile}/room/undo', 'Undo a batch of Make room, with its skills and its limit')
    .input(roomSchemas.undoRoomInput)
    .output(roomSchemas.roomUndone)
    .mutation(call(undoRoom)),
});
