import { Argument, type Command } from 'commander';
import { AppError, toProblem } from '@/server/rules/errors';
import { groupDigits } from '@/server/rules/text';
import type { Progress } from '@/server/services/pending/decide-many';
import type { ApproveInput, BulkReport } from '@/server/services/pending/schemas';
import { printable } from '../../format';
import { examples } from '../../help';
import { textArgument } from '../../input';
import { action, note, type Invocation } from '../../invocation';
import { wholeNumber } from '../../options';
import { readJson } from '../../read-json';
import { commandPrefix } from '../../suggest';
import { throttled } from '../../throttle';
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

const loadSchemas = () => import('@/server/services/pending/schemas');
const loadBulk = () => import('@/server/services/pending/decide-many');

export function registerPendingDecisions(pending: Command): void {
  pending
    .command('approve')
    .description('apply pending writes, oldest first')
    .argument('<id...>', 'ids from "list", or "all"')
    .option('--force', 'with several, include those that would lose text or compete for one entry')
    .option('--dry-run', 'show what they come to together, and change nothing')
    .option('--skills', 'with "all", go through the skill writes instead')
    .option('--text <text>', 'save this whole entry, or whole skill file, instead; "-" reads it from standard input')
    .option('--aim <part>', 'apply it to the entry that holds this text instead')
    .option('--keep-rest', 'change only the part that it quotes, and keep the rest of the entry')
    .option('--nearest', 'apply a skill patch at the place that "show" gives as a guess')
    .option('--operations <file>', 'apply this JSON list of operations instead; "-" reads standard input')
    .addHelpText(
      'after',
      examples([
        'memdesk pending approve 5de5be2d',
        'memdesk pending approve 5de5be2d --text "Backups run at 03:30."',
        'memdesk pending approve 5de5be2d --aim "Backups run"',
        'memdesk pending approve all',
      ]),
    )
    .action(action(approve));

  pending
    .command('reject')
    .description('take pending writes out of the queue, keeping a copy')
    .argument('<id...>', 'ids from "list", "all" or "stale"')
    .option('--skills', 'with "all" or "stale", go through the skill writes instead')
    .addHelpText('after', examples(['memdesk pending reject 5de5be2d', 'memdesk pending reject stale']))
    .action(action(reject));

  pending
    .command('decisions')
    .description('list the approvals and rejections, newest first')
    .option('-n, --limit <count>', 'how many to show', wholeNumber, 20)
    .addHelpText('after', examples(['memdesk pending decisions -n 50']))
    .action(
      action<{ limit: number }>(async ({ ctx, options: { limit }, profile, parse, print }) => {
        const { listDecisions } = await import('@/server/services/pending/list-decisions');
        const input = await parse((await loadSchemas()).decisionsInput, { profile: profile(), limit });
        print(await listDecisions(ctx, input), renderDecisions);
      }),
    );

  pending
    .command('undo')
    .description('take back an approval or a rejection, and return its record to the queue')
    .argument(
      '[decision]',
      'a number from "decisions" (default: the whole of the last action not yet undone)',
      wholeNumber,
    )
    .option('--together', 'with a number, also those that were decided in the same action')
    .option('--force', 'undo even if the store then exceeds its limit')
    .addHelpText('after', examples(['memdesk pending undo', 'memdesk pending undo 12']))
    .action(
      action<{ force?: boolean; together?: boolean }>(
        async ({ ctx, options: { force, together }, args: [id], profile, parse, print }) => {
          const { undoDecision } = await import('@/server/services/pending/undo-decision');
          const request = { profile: profile(), id: id === undefined ? undefined : Number(id), force, together };
          const input = await parse((await loadSchemas()).undoDecisionInput.partial({ id: true }), request);
          print(await undoDecision(ctx, input), renderUndone);
        },
      ),
    );

  pending
    .command('resolve')
    .description('settle a claim that an interrupted approval left behind')
    .argument('<id>', 'a claim from "list"')
    .addArgument(new Argument('<resolution>', 'back into the queue, or away').choices(['requeue', 'discard']))
    .addHelpText('after', examples(['memdesk pending resolve 5de5be2d requeue']))
    .action(
      action(async ({ ctx, args: [id = '', choice], profile, parse, print }) => {
        const { resolveClaim } = await import('@/server/services/pending/resolve-claim');
        const resolution = choice === 'discard' ? 'discard' : 'requeue';
        const input = await parse((await loadSchemas()).resolveInput, { profile: profile(), id, resolution });
        const result = resolution === 'discard' ? 'was discarded' : 'is back in the queue';
        print(await resolveClaim(ctx, input), () => `${printable(id)} ${result}.`);
      }),
    );
}

async function approve(invocation: Invocation<DecideOptions>): Promise<void> {
  const { ctx, options, args, profile, parse, print } = invocation;
  const schemas = await loadSchemas();
  const isEdited = [options.text, options.aim, options.operations, options.keepRest].some(
    (option) => option !== undefined,
  );
  const [id = ''] = args;
  if (args.length > 1 || id === 'all' || options.dryRun) {
    if (isEdited) throw new AppError('invalid_input', 'An edit takes one id, and no --dry-run.');
    const input = await parse(schemas.approveAllInput, { ...selection(invocation, ['all']), force: options.force });
    const { approveAll, previewApproveAll } = await loadBulk();
    if (options.dryRun) return print(await previewApproveAll(ctx, input), renderPreview);
    if (!options.json) note(renderPreview(await previewApproveAll(ctx, input)));
    return printReport(invocation, await approveAll(ctx, input, progressPrinter()));
  }
  const { approvePending } = await import('@/server/services/pending/approve-pending');
  const edit = isEdited ? await readEdit(invocation, id) : {};
  const input = await parse(schemas.approveInput, { profile: profile(), id, nearest: options.nearest, ...edit });
  print(await approvePending(ctx, input), (decided) => renderDecided(decided, commandPrefix(options)));
}

async function reject(invocation: Invocation<DecideOptions>): Promise<void> {
  const { ctx, options, args, profile, parse, print } = invocation;
  const schemas = await loadSchemas();
  const [id = ''] = args;
  if (args.length > 1 || id === 'all' || id === 'stale') {
    const request = { ...selection(invocation, ['all', 'stale']), onlyStale: id === 'stale' };
    const input = await parse(schemas.rejectAllInput, request);
    return printReport(invocation, await (await loadBulk()).rejectAll(ctx, input, progressPrinter()));
  }
  const { rejectPending } = await import('@/server/services/pending/reject-pending');
  const input = await parse(schemas.rejectInput, { profile: profile(), id });
  print(await rejectPending(ctx, input), (decided) => renderDecided(decided, commandPrefix(options)));
}

function selection({ options, args, profile }: Invocation<DecideOptions>, keywords: readonly string[]) {
  const keyword = args.find((id) => keywords.includes(id));
  if (keyword && args.length > 1) throw new AppError('invalid_input', `"${keyword}" cannot be combined with ids.`);
  const subsystem = options.skills ? ('skills' as const) : ('memory' as const);
  return { profile: profile(), subsystem, items: keyword ? undefined : args.map((id) => ({ id })) };
}

async function readEdit(
  { ctx, options, profile }: Invocation<DecideOptions>,
  id: string,
): Promise<Partial<ApproveInput>> {
  if (options.keepRest && (options.text ?? options.aim ?? options.operations) !== undefined) {
    throw new AppError('invalid_input', '--keep-rest cannot be combined with another edit.');
  }
  if (options.operations === undefined) {
    const { amendOperation, findPending } = await import('@/server/services/pending/find-pending');
    const { item } = await findPending(ctx, { profile: profile(), id });
    if (options.keepRest) return { operations: item.keepingRest, seen: item.seen };
    const text = options.text === undefined ? undefined : await textArgument(options.text);
    if (item.skillWrites.length === 1 && text !== undefined && options.aim === undefined) {
      return { skillEdit: { index: 0, text }, seen: item.seen };
    }
    return { operations: [amendOperation(item, { text, aim: options.aim })], seen: item.seen };
  }
  if (options.text !== undefined || options.aim !== undefined) {
    throw new AppError('invalid_input', '--operations cannot be combined with --text or --aim.');
  }
  return { operations: (await readJson(options.operations, '--operations')) as ApproveInput['operations'] };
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
