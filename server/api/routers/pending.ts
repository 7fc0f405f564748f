import { approvePending } from '@/server/services/pending/approve-pending';
import { countPending } from '@/server/services/pending/count-pending';
import { approveAll, previewApproveAll, rejectAll } from '@/server/services/pending/decide-many';
import { draftSkillEdit } from '@/server/services/pending/find-pending';
import { listDecisions } from '@/server/services/pending/list-decisions';
import { listPending } from '@/server/services/pending/list-pending';
import { rejectPending } from '@/server/services/pending/reject-pending';
import { resolveClaim } from '@/server/services/pending/resolve-claim';
import * as schemas from '@/server/services/pending/schemas';
import { undoDecision } from '@/server/services/pending/undo-decision';
import { profileInput } from '@/server/services/schemas';
import { skillDraft } from '@/server/services/skills/schemas';
import { call, GET, POST, router } from '../trpc';

export const pendingRouter = router({
  counts: GET('/pending', 'Count the pending writes of every profile')
    .output(schemas.pendingCounts)
    .query(call(countPending)),

  list: GET('/profiles/{profile}/pending', 'List pending writes, each dry-run against the files')
    .input(profileInput)
    .output(schemas.pendingList)
    .query(call(listPending)),

  skillDraft: GET('/profiles/{profile}/pending/{id}/skill-draft', 'Read the whole file of a skill write, to edit it')
    .input(schemas.skillDraftInput)
    .output(skillDraft)
    .query(call(draftSkillEdit)),

  approve: POST('/profiles/{profile}/pending/{id}/approve', 'Apply a pending write, or an edit of it')
    .input(schemas.approveInput)
    .output(schemas.decided)
    .mutation(call(approvePending)),

  reject: POST('/profiles/{profile}/pending/{id}/reject', 'Reject a pending write')
    .input(schemas.rejectInput)
    .output(schemas.decided)
    .mutation(call(rejectPending)),

  approveAll: POST('/profiles/{profile}/pending/approve-all', 'Approve many, oldest first, and report each')
    .input(schemas.approveAllInput)
    .output(schemas.bulkReport)
    .mutation(call(approveAll)),

  previewApproveAll: POST('/profiles/{profile}/pending/approve-all/preview', 'Size up approving many; changes nothing')
    .input(schemas.approveAllInput)
    .output(schemas.bulkPreview)
    .mutation(call(previewApproveAll)),

  rejectAll: POST('/profiles/{profile}/pending/reject-all', 'Reject many, or only the stale, and report each')
    .input(schemas.rejectAllInput)
    .output(schemas.bulkReport)
    .mutation(call(rejectAll)),

  resolve: POST('/profiles/{profile}/pending/{id}/resolve', 'Requeue or discard a leftover claim')
    .input(schemas.resolveInput)
    .output(schemas.resolved)
    .mutation(call(resolveClaim)),

  decisions: GET('/profiles/{profile}/decisions', 'List approvals and rejections, newest first')
    .input(schemas.decisionsInput)
    .output(schemas.decisionPage)
    .query(call(listDecisions)),

  undo: POST('/profiles/{profile}/decisions/{id}/undo', 'Undo a decision and put its record back')
    .input(schemas.undoDecisionInput)
    .output(schemas.undone)
    .mutation(call(undoDecision)),
});
