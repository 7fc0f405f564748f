import { AppError, toProblem } from '@/server/rules/errors';
import { groupDigits } from '@/server/rules/text';
import type { Progress } from '@/server/services/pending/decide-many';
import type { ApproveInput, BulkReport } from '@/server/services/pending/schemas';
import { command, wholeNumber, wrongUsage, type Command, type Invocation } from '../../command';
import { note, printable } from '../../format';
import { readJson, textArgument } from '../../input';
import { throttled } from '../../progress';
import { renderDecided, renderDecisions, renderPreview, renderReport, renderUndone } from './format';

interface DecideOptions {
  skills?: boolean;
  force?: boolean;
  dryRun?: boolean;
  text?: string;
  aim?: string;
  nearest?: boolean;
  operations?: string;
  keepRest?: boolean;
}

const schemas = () => import('@/server/services/pending/schemas');
const loadBulk = () => import('@/server/services/pending/decide-many');

export function registerPendingDecisions(pending: Command): void {
  command(pending, 'approve', 'apply pending writes, oldest first')
    .argument('<id...>', 'ids from "list", or "all"')
    .option('--force', 'with several, include those that would lose text or compete for one entry')
    .option('--dry-run', 'show what they come to together, and change nothing')
    .option('--skills', 'with "all", go through the skill writes instead')
    .option('--text <text>', 'save this whole entry, or whole skill file, instead; "-" reads it from standard input')
    .option('--aim <part>', 'apply it to the entry that holds this text instead')
    .option('--keep-rest', 'change only the part that it quotes, and keep the rest of the entry')
    .option('--nearest', 'apply a skill patch at the place that "show" gives as a guess')
    .option('--operations <file>', 'apply this JSON list of operations instead; "-" reads standard input')
    .examples(
      'approve 5de5be2d',
      'approve 5de5be2d --text "Backups run at 03:30."',
      'approve 5de5be2d --aim "Backups run"',
      'approve all',
    )
    .run(approve);

  command(pending, 'reject', 'take pending writes out of the queue, keeping a copy')
    .argument('<id...>', 'ids from "list", "all" or "stale"')
    .option('--skills', 'with "all" or "stale", go through the skill writes instead')
    .examples('reject 5de5be2d', 'reject stale')
    .run(reject);

  command(pending, 'decisions', 'list the approvals and rejections, newest first')
    .option('-n, --limit <count>', 'how many to show', wholeNumber, 20)
    .examples('decisions -n 50')
    .run<{ limit: number }>(async ({ ctx, options: { limit }, profile, parse, print }) => {
      const { listDecisions } = await import('@/server/services/pending/list-decisions');
      const input = await parse((await schemas()).decisionsInput, { profile, limit });
      print(await listDecisions(ctx, input), renderDecisions);
    });

  command(pending, 'undo', 'take back an approval or a rejection, and return its record to the queue')
    .argument(
      '[decision]',
      'a number from "decisions" (default: the whole of the last action not yet undone)',
      wholeNumber,
    )
    .option('--together', 'with a number, also those that were decided in the same action')
    .option('--force', 'undo even if the store then exceeds its limit')
    .examples('undo', 'undo 12')
    .run(async ({ ctx, options, profile, parse, print }, id?: number) => {
      const { undoDecision } = await import('@/server/services/pending/undo-decision');
      const input = await parse((await schemas()).undoDecisionInput.partial({ id: true }), { ...options, profile, id });
      print(await undoDecision(ctx, input), renderUndone);
    });

  command(pending, 'resolve', 'settle a claim that an interrupted approval left behind')
    .argument('<id>', 'a claim from "list"')
    .choice('<resolution>', 'back into the queue, or away', ['requeue', 'discard'])
    .examples('resolve 5de5be2d requeue')
    .run(async ({ ctx, profile, parse, print }, id: string, resolution: 'requeue' | 'discard') => {
      const { resolveClaim } = await import('@/server/services/pending/resolve-claim');
      const input = await parse((await schemas()).resolveInput, { profile, id, resolution });
      const result = resolution === 'discard' ? 'was discarded' : 'is back in the queue';
      print(await resolveClaim(ctx, input), () => `${printable(id)} ${result}.`);
    });
}

async function approve(invocation: Invocation<DecideOptions>, ids: string[]): Promise<void> {
  const { ctx, options, profile, parse, print } = invocation;
  const isEdited = (options.text ?? options.aim ?? options.operations ?? options.keepRest) !== undefined;
  const [id = ''] = ids;
  if (ids.length > 1 || id === 'all' || options.dryRun) {
    if (isEdited) throw wrongUsage('An edit takes one id, and no --dry-run.');
    const request = { ...selection(invocation, ids, ['all']), force: options.force };
    const input = await parse((await schemas()).approveAllInput, request);
    const { approveAll, previewApproveAll } = await loadBulk();
    if (options.dryRun) return print(await previewApproveAll(ctx, input), renderPreview);
    if (!options.json) note(renderPreview(await previewApproveAll(ctx, input)));
    return printReport(invocation, await approveAll(ctx, input, progressPrinter()));
  }
  const { approvePending } = await import('@/server/services/pending/approve-pending');
  const edit = isEdited ? await readEdit(invocation, id) : {};
  const input = await parse((await schemas()).approveInput, { profile, id, nearest: options.nearest, ...edit });
  print(await approvePending(ctx, input), renderDecided);
}

async function reject(invocation: Invocation<DecideOptions>, ids: string[]): Promise<void> {
  const { ctx, profile, parse, print } = invocation;
  const [id = ''] = ids;
  if (ids.length > 1 || id === 'all' || id === 'stale') {
    const request = { ...selection(invocation, ids, ['all', 'stale']), onlyStale: id === 'stale' };
    const input = await parse((await schemas()).rejectAllInput, request);
    return printReport(invocation, await (await loadBulk()).rejectAll(ctx, input, progressPrinter()));
  }
  const { rejectPending } = await import('@/server/services/pending/reject-pending');
  const input = await parse((await schemas()).rejectInput, { profile, id });
  print(await rejectPending(ctx, input), renderDecided);
}

function selection({ options, profile }: Invocation<DecideOptions>, ids: string[], keywords: readonly string[]) {
  const keyword = ids.find((id) => keywords.includes(id));
  if (keyword && ids.length > 1) throw wrongUsage(`"${keyword}" cannot be combined with ids.`);
  const subsystem = options.skills ? ('skills' as const) : ('memory' as const);
  return { profile, subsystem, items: keyword ? undefined : ids.map((id) => ({ id })) };
}

async function readEdit({ ctx, options, profile }: Invocation<DecideOptions>, id: string) {
  const { keepRest, aim, operations } = options;
  if (keepRest && (options.text ?? aim ?? operations) !== undefined)
    throw wrongUsage('--keep-rest cannot be combined with another edit.');
  if (operations !== undefined) {
    if ((options.text ?? aim) !== undefined) throw wrongUsage('--operations cannot be combined with --text or --aim.');
    return { operations: (await readJson(operations, '--operations')) as ApproveInput['operations'] };
  }
  const { amendOperation, findPending } = await import('@/server/services/pending/find-pending');
  const { item } = await findPending(ctx, { profile, id });
  const { seen } = item;
  if (keepRest) return { operations: item.keepingRest, seen };
  const text = options.text && (await textArgument(options.text));
  const isSkillEdit = item.skillWrites.length === 1 && text !== undefined && aim === undefined;
  return isSkillEdit
    ? { skillEdit: { index: 0, text }, seen }
    : { operations: [amendOperation(item, { text, aim })], seen };
}

function progressPrinter(): Progress {
  return throttled((done, total) => note(`${groupDigits(done)} of ${groupDigits(total)}…`));
}

/** Every result is printed either way. A failure among them adds the usual error and exit code. */
function printReport({ print }: Invocation<DecideOptions>, report: BulkReport): void {
  const failed = report.results.filter(({ outcome }) => outcome === 'failed').length;
  if (failed === 0) return print(report, renderReport);
  const message = `${failed} of ${report.results.length} failed, and stay in the queue.`;
  process.exitCode = 1;
  print({ ...report, error: toProblem(new AppError('pending_incomplete', message, { failed })) }, renderReport);
}
