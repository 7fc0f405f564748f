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
import { ownerProcedure, rest, router } from '../trpc';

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
