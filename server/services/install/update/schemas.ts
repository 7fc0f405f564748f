import { z } from 'zod';
import { INSTALL_METHODS } from '@/server/hermes/install-method';
import { DRIVERS, OUTCOMES, ROLLBACK_STEPS, STEP_STATUSES, UPDATE_STEPS } from '@/server/rules/install/update';
import { NOTICE_CODES } from '@/server/rules/install/update-notices';
import { problem, timestamp } from '../../schemas';

export const noticeView = z
  .object({
    code: z.enum(NOTICE_CODES),
    values: z.record(z.string(), z.union([z.string(), z.number()])),
    message: z.string(),
  })
  .meta({ id: 'UpdateNotice' });

export const fileDiff = z
  .object({
    profile: z.string(),
    file: z.string(),
    lines: z.array(z.object({ kind: z.enum(['same', 'added', 'removed', 'gap']), text: z.string() })),
  })
  .meta({ id: 'FileDiff', description: 'Secrets are masked.' });

const installView = z.object({
  directory: z.string(),
  method: z.enum(INSTALL_METHODS),
  generation: z.enum(['venv', 'pm']),
  version: z.string().optional(),
  launcher: z.string().optional(),
  flat: z.boolean(),
  mayChange: z.boolean(),
});

const targetView = z.object({
  kind: z.enum(['branch', 'channel']),
  name: z.string(),
  ref: z.string(),
  commit: z.string(),
});

const commits = z.array(z.object({ commit: z.string(), subject: z.string(), at: z.string() }));

export const updateInput = z.object({
  branch: z.string().max(1000).optional().describe("Default: the install's channel, or main."),
  driver: z.enum(DRIVERS).default('hermes').describe('"hermes" runs the install\'s own updater; "git" is built in.'),
  conversations: z.boolean().default(true).describe('False leaves state.db out of the restore point.'),
});

export const preflight = z.object({
  status: z.enum(['available', 'up_to_date', 'blocked']),
  blockers: z.array(problem).describe('Why an update would be refused.'),
  notices: z.array(noticeView),
  install: installView.optional(),
  head: z.object({ commit: z.string(), branch: z.string().optional() }).optional(),
  target: targetView.optional(),
  comparison: z
    .object({
      relation: z.enum(['current', 'behind', 'diverged', 'unrelated', 'unknown']),
      version: z.string().optional(),
      incomingCount: z.number().optional().describe('Absent when it is unknown, as in a clone with little history.'),
      incoming: commits,
      changedFileCount: z.number(),
      changedFiles: z.array(z.string()),
      localCount: z.number().optional(),
      localCommits: commits,
    })
    .optional(),
  uncommitted: z.array(z.string()),
  gateways: z.array(z.object({ profile: z.string(), pid: z.number(), serves: z.array(z.string()) })),
  disk: z.object({ free: z.number(), restorePoint: z.number(), withoutConversations: z.number() }).optional(),
  checkedAt: timestamp,
});

const stepView = z
  .object({
    name: z.enum([...new Set([...UPDATE_STEPS, ...ROLLBACK_STEPS])]),
    status: z.enum(STEP_STATUSES),
    reason: noticeView.optional().describe('Why it was skipped.'),
    log: z.array(z.string()).describe('The last lines, with secrets masked.'),
    lineCount: z.number(),
  })
  .meta({ id: 'UpdateStep' });

const runSummary = z.object({
  id: z.number(),
  kind: z.enum(['update', 'rollback', 'restart']),
  state: z.enum(['running', 'interrupted', 'done']).describe('An interrupted run can be finished or rolled back.'),
  outcome: z.enum(OUTCOMES).nullable(),
  partial: z.boolean().optional().describe('The code is in place, but something was left undone. `notices` say what.'),
  driver: z.enum(DRIVERS).optional(),
  from: z.string().nullable().describe('The commit before.'),
  to: z.string().nullable().describe('The commit that the install was left on.'),
  fromVersion: z.string().optional(),
  toVersion: z.string().optional(),
  target: targetView.optional(),
  restorePoint: z.string().nullable().describe('The point that an update took, or that a rollback returned to.'),
  savedPoint: z.string().optional().describe('The point that holds what a rollback overwrote.'),
  startedAt: timestamp,
  finishedAt: timestamp.optional(),
});

export const runView = runSummary
  .extend({
    steps: z.array(stepView),
    recovery: z.array(stepView).describe('The steps of an automatic rollback.'),
    notices: z.array(noticeView),
    diffs: z.array(fileDiff),
    error: problem.optional(),
    recoveryError: problem.optional(),
  })
  .meta({ id: 'UpdateRun' });

export const runInput = z.object({
  id: z
    .number()
    .int()
    .min(1)
    .max(2 ** 31),
});

export const updateStatus = z.object({
  demo: z.boolean(),
  runs: z.array(runSummary).describe('Newest first.'),
  undoable: z.string().optional().describe('The restore point that a rollback without an id returns to.'),
  unseen: z.number().optional().describe('The last run that changed something, if nobody has seen how it ended.'),
});

export const rollbackInput = z.object({
  id: z.string().min(1).max(200).optional().describe('A restore point. Default: the one from before the last update.'),
  memory: z.boolean().default(false).describe('Also put back MEMORY.md and USER.md.'),
  conversations: z.boolean().default(false).describe('Also put back state.db.'),
});

export const rollbackPlan = z.object({
  restorePoint: z.string(),
  createdAt: timestamp,
  code: z
    .object({
      from: z.string(),
      to: z.string(),
      fromVersion: z.string().optional(),
      toVersion: z.string().optional(),
      branch: z.string().optional(),
    })
    .optional(),
  packages: z.array(z.object({ name: z.string(), from: z.string().optional(), to: z.string().optional() })),
  config: z.array(fileDiff),
  memory: z
    .array(
      z.object({ profile: z.string(), file: z.string(), restore: z.boolean(), lost: z.number(), regained: z.number() }),
    )
    .describe('The memory files that changed since.'),
  databases: z
    .array(z.object({ profile: z.string(), required: z.boolean() }))
    .describe('Each state.db that is put back.'),
  providers: z
    .array(z.object({ profile: z.string(), provider: z.string() }))
    .describe('The memory providers that were turned on since, and stay on.'),
  hasConversations: z.boolean(),
  gateways: z.array(z.string()),
  notices: z.array(noticeView),
});

export type FileDiff = z.infer<typeof fileDiff>;
export type UpdateInput = z.infer<typeof updateInput>;
export type Preflight = z.infer<typeof preflight>;
export type StepView = z.infer<typeof stepView>;
export type RunView = z.infer<typeof runView>;
export type RunSummary = z.infer<typeof runSummary>;
export type RunInput = z.infer<typeof runInput>;
export type UpdateStatus = z.infer<typeof updateStatus>;
export type RollbackInput = z.infer<typeof rollbackInput>;
export type RollbackPlan = z.infer<typeof rollbackPlan>;
