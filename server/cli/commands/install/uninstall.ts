import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import type { UninstallPlan, UninstallReport } from '@/server/services/install/uninstall/schemas';
import { command, type Command } from '../../command';
import { lines, note, printable, table } from '../../format';
import { progress, withProgress } from '../../progress';
import { ask } from '../../prompt';

export function registerUninstall(program: Command): void {
  command(program, 'uninstall', 'export your data, then uninstall Hermes; the data stays unless you add --full')
    .option('--dry-run', 'only show the plan')
    .option('--full', 'also delete the home: memory, conversations, config and keys')
    .option('--export <dir>', 'a new folder outside the home (default: ~/hermes-export-TIME)')
    .option('--no-conversations', 'leave conversations out of the export')
    .installDir()
    .yes()
    .examples('uninstall --dry-run', 'uninstall --export ~/hermes-backup')
    .run<{ dryRun?: boolean; export?: string }>(async ({ ctx, options, parse, print }) => {
      const { planUninstall } = await import('@/server/services/install/uninstall/plan-uninstall');
      const { uninstallPlanInput } = await import('@/server/services/install/uninstall/schemas');
      const { uninstall } = await import('@/server/services/install/uninstall/uninstall');
      const input = await parse(uninstallPlanInput, { ...options, exportTo: options.export });
      progress('Measuring the install and the home…');
      const plan = await planUninstall(ctx, input);
      if (input.full && !input.conversations) note('! Your conversations will be deleted, and are not in the export.');
      if (options.dryRun) return print(plan, renderPlan);
      note(renderPlan(plan));
      const confirm = options.yes ? plan.phrase : await ask(`Type "${plan.phrase}" to go on:`);
      if (confirm === undefined) {
        const message = 'Nothing was removed: there is no terminal to ask at. Add --yes to go on.';
        throw new AppError('confirmation_required', message, { phrase: '--yes' });
      }
      const { cancelJobs } = await import('@/server/services/background/jobs');
      process.once('SIGINT', () => cancelJobs(ctx, { kind: 'uninstall' }));
      print(await uninstall(withProgress(ctx), { ...input, exportTo: plan.exportTo, confirm }, progress), renderReport);
    });
}

function renderPlan({ items, exportTo, exportBytes, gateways }: UninstallPlan): string {
  const rows = items.map(({ remove, kind, bytes, path }) => [
    remove ? 'remove' : 'keep',
    kind,
    formatBytes(bytes),
    printable(path),
  ]);
  return lines(
    table(
      ['ACTION', 'WHAT', 'SIZE', 'PATH'],
      [['export', 'data', formatBytes(exportBytes), printable(exportTo)], ...rows],
    ),
    gateways.length > 0 && `The gateways of ${gateways.join(', ')} will be stopped.`,
  );
}

function renderReport({ exportedTo, removed, kept, notices }: UninstallReport): string {
  const report = lines(
    removed.map((path) => `Removed ${path}`),
    kept.map((path) => `Kept ${path}`),
    notices.map(({ message }) => `! ${message}`),
    `Your data is exported to ${exportedTo}. It holds your keys, so keep it private.`,
  );
  return printable(report);
}
