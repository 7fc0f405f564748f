import { examineProposal } from '@/server/services/checkup/examine-proposal';
import { makeRoom } from '@/server/services/checkup/room/make-room';
import { planRoom } from '@/server/services/checkup/room/plan-room';
import {
  planInput,
  roomInput,
  roomPlan,
  roomResult,
  roomUndone,
  undoRoomInput,
} from '@/server/services/checkup/room/schemas';
import { undoRoom } from '@/server/services/checkup/room/undo-room';
import { runCheckup } from '@/server/services/checkup/run-checkup';
import * as schemas from '@/server/services/checkup/schemas';
import { fixFinding, keepFinding } from '@/server/services/checkup/settle-finding';
import { profileInput } from '@/server/services/schemas';
import { ownerProcedure, rest, router } from '../trpc';

export const checkupRouter = router({
  run: ownerProcedure
    .meta(
      rest('GET', '/profiles/{profile}/checkup', 'Find what is repeated, disputed, out of date, misfiled or secret'),
    )
    .input(profileInput)
    .output(schemas.checkup)
    .query(({ ctx, input }) => runCheckup(ctx, input)),

  fix: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/checkup/{id}/fix', "Apply a finding's fix"))
    .input(schemas.fixFindingInput)
    .output(schemas.fixedFinding)
    .mutation(({ ctx, input }) => fixFinding(ctx, input)),

  keep: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/checkup/{id}/keep', 'Stop listing a finding, or list it again'))
    .input(schemas.keepFindingInput)
    .output(schemas.keptFinding)
    .mutation(({ ctx, input }) => keepFinding(ctx, input)),

  proposal: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/pending/{id}/checkup', 'The findings that a pending write would bring'))
    .input(schemas.findingInput)
    .output(schemas.findings)
    .query(({ ctx, input }) => examineProposal(ctx, input)),
});

export const roomRouter = router({
  planRoom: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/memory/{target}/room/plan', 'Propose ways to make room; changes nothing'))
    .input(planInput)
    .output(roomPlan)
    .query(({ ctx, input }) => planRoom(ctx, input)),

  makeRoom: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/memory/{target}/room', 'Merge, move and save as one batch'))
    .input(roomInput)
    .output(roomResult)
    .mutation(({ ctx, input }) => makeRoom(ctx, input)),

  undoRoom: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/room/undo', 'Undo a batch of Make room, with its skills and its limit'))
    .input(undoRoomInput)
    .output(roomUndone)
    .mutation(({ ctx, input }) => undoRoom(ctx, input)),
});
