import type { Command } from 'commander';
import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import type { UninstallPlan, UninstallReport } from '@/server/services/install/uninstall/schemas';
import { printable, table } from '../../format';
import { examples } from '../../help';
import { note } from '../../invocation';
import { withProgress } from '../../job-progress';
import { ask } from '../../prompt';
import { installAction, installDirOption, progress, yesOption } from './update-shared';

interface UninstallOptions {
  dryRun?: boolean;
  full?: boolean;
  export?: string;
  conversations: boolean;
}

export function registerUninstall(program: Command): void {
  program
    .command('uninstall')
    .description('export your data, then uninstall Hermes; the data stays unless you add --full')
    .option('--dry-run', 'only show the plan')
    .option('--full', 'also delete the home: memory, conversations, config and keys')
    .option('--export <dir>', 'a new folder outside the home (default: ~/hermes-export-TIME)')
    .option('--no-conversations', 'leave conversations out of the export')
    .addOption(installDirOption())
    .addOption(yesOption())
    .addHelpText('after', examples(['memdesk uninstall --dry-run', 'memdesk uninstall --export ~/hermes-backup']))
    .action(
      installAction<UninstallOptions>(async ({ ctx, options, parse, print }) => {
        const [{ planUninstall }, { uninstall }, { uninstallPlanInput }] = await Promise.all([
          import('@/server/services/install/uninstall/plan-uninstall'),
          import('@/server/services/install/uninstall/uninstall'),
          import('@/server/services/install/uninstall/schemas'),
        ]);
        const input = await parse(uninstallPlanInput, { ...options, exportTo: options.export });
        progress('Measuring the install and the home…');
        const plan = await planUninstall(ctx, input);
        if (input.full && !input.conversations)
          note('! Your conversations will be deleted, and are not in the export.');
        if (options.dryRun) return print(plan, renderPlan);
        note(renderPlan(plan));
        const confirm = options.yes ? plan.phrase : await ask(`Type "${plan.phrase}" to go on:`);
        if (confirm === undefined) {
          throw new AppError(
            'confirmation_required',
            'Nothing was removed: there is no terminal to ask at. Add --yes to go on.',
            { phrase: '--yes' },
          );
        }
        const { cancelJobs } = await import('@/server/services/background/jobs');
        process.once('SIGINT', () => cancelJobs(ctx, { kind: 'uninstall' }));
        print(
          await uninstall(withProgress(ctx), { ...input, exportTo: plan.exportTo, confirm }, progress),
          renderReport,
        );
      }),
    );
}

function renderPlan({ items, exportTo, exportBytes, gateways }: UninstallPlan): string {
  const rows = items.map(({ remove, kind, bytes, path }) => [
    remove ? 'remove' : 'keep',
    kind,
    formatBytes(bytes),
    printable(path),
  ]);
  const stopping = gateways.length > 0 ? `\nThe gateways of ${gateways.join(', ')} will be stopped.` : '';
  return `${table(['ACTION', 'WHAT', 'SIZE', 'PATH'], [['export', 'data', formatBytes(exportBytes), printable(exportTo)], ...rows])}${stopping}`;
}

function renderReport({ exportedTo, removed, kept, notices }: UninstallReport): string {
  const lines = [
    ...removed.map((path) => `Removed ${path}`),
    ...kept.map((path) => `Kept ${path}`),
    ...notices.map(({ message }) => `! ${message}`),
    `Your data is exported to ${exportedTo}. It holds your keys, so keep it private.`,
  ];
  return printable(lines.join('\n'));
}
