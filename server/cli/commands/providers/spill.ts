import { Option, type Command } from 'commander';
import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import { SPILL_KEYS } from '@/server/rules/providers/spill';
import { groupDigits } from '@/server/rules/text';
import type { SpillFileList, SpillView } from '@/server/services/providers/spill/schemas';
import { formatTime, plural, printable, table } from '../../format';
import { examples } from '../../help';
import { action } from '../../invocation';
import { wholeNumber } from '../../options';
import { RESTART_NOTE } from './setup';

interface SetOptions {
  enabled?: string;
  prefetch?: string;
  maxChars?: number;
  head?: number;
  tail?: number;
  directory?: string;
}

const loadSettings = () => import('@/server/services/providers/spill/spill-settings');
const loadFiles = () => import('@/server/services/providers/spill/spilled-files');

export function registerSpill(providers: Command): void {
  const spill = providers
    .command('spill')
    .description('when a long recall goes to a file, and those files')
    .addHelpText(
      'after',
      examples([
        'memdesk providers spill set --prefetch on --max-chars 8000',
        'memdesk providers spill list',
        'memdesk providers spill clear --all',
      ]),
    );

  spill
    .command('settings', { isDefault: true })
    .description('show the settings and the threshold that they give')
    .action(
      action(async ({ ctx, profile, print }) => {
        print((await loadSettings()).readSpillSettings(ctx, { profile: profile() }), renderSettings);
      }),
    );

  spill
    .command('set')
    .description('change the settings')
    .addOption(new Option('--enabled <state>', 'off: nothing ever spills').choices(['on', 'off']))
    .addOption(new Option('--prefetch <state>', 'on: recall spills at --max-chars').choices(['on', 'off']))
    .option(
      '--max-chars <count>',
      "the longest text that a hook's output, or with --prefetch a recall, may be",
      wholeNumber,
    )
    .option('--head <count>', 'characters kept from the start', wholeNumber)
    .option('--tail <count>', 'characters kept from the end', wholeNumber)
    .option('--directory <path>', 'where the files go; "" restores the default')
    .addHelpText('after', examples(['memdesk providers spill set --prefetch on --max-chars 8000']))
    .action(
      action<SetOptions>(async ({ ctx, options, profile, parse, print }) => {
        const { spillUpdateInput } = await import('@/server/services/providers/spill/schemas');
        const flag = (state?: string) => (state === undefined ? undefined : state === 'on');
        const { maxChars, head: previewHead, tail: previewTail, directory } = options;
        const flags = { enabled: flag(options.enabled), prefetchSpill: flag(options.prefetch) };
        const values = { ...flags, maxChars, previewHead, previewTail, directory };
        if (Object.values(values).every((value) => value === undefined)) {
          throw new AppError('invalid_input', 'Give at least one setting. See "memdesk providers spill set --help".');
        }
        if (maxChars === 0) throw new AppError('invalid_input', '--max-chars must be at least 1.');
        const input = await parse(spillUpdateInput, { profile: profile(), values });
        print(await (await loadSettings()).updateSpillSettings(ctx, input), (view) =>
          [renderSettings(view), ...(view.restartNeeded ? [RESTART_NOTE] : [])].join('\n'),
        );
      }),
    );

  spill
    .command('list')
    .description('list the spilled files, newest first')
    .action(
      action(async ({ ctx, profile, print }) => {
        print((await loadFiles()).listSpilled(ctx, { profile: profile() }), renderFiles);
      }),
    );

  spill
    .command('show <file>')
    .description('print a spilled file, given its name or path')
    .addHelpText('after', examples(['memdesk providers spill show c05e5c23aa6eb505201f349ae249b777.txt']))
    .action(
      action(async ({ ctx, args: [name = ''], profile, print }) => {
        print((await loadFiles()).readSpilled(ctx, { profile: profile(), name }), ({ text }) => printable(text));
      }),
    );

  spill
    .command('clear [file]')
    .description('delete one spilled file')
    .option('--all', 'delete every one')
    .addHelpText('after', examples(['memdesk providers spill clear --all']))
    .action(
      action<{ all?: boolean }>(async ({ ctx, options: { all = false }, args: [name], profile, print }) => {
        const cleared = (await loadFiles()).clearSpilled(ctx, { profile: profile(), name, all });
        print(cleared, ({ removed, bytes }) => `Deleted ${plural(removed, 'file')}, ${formatBytes(bytes)}.`);
      }),
    );
}

function renderSettings(view: SpillView): string {
  const names = Object.keys(SPILL_KEYS) as (keyof typeof SPILL_KEYS)[];
  const summary =
    view.threshold === null ? 'Recall never spills.' : `Recall spills past ${groupDigits(view.threshold)} characters.`;
  const rows = names.map((name) => [SPILL_KEYS[name], printable(String(view[name]))]);
  return [table([], rows), '', view.problem ? printable(view.problem.message) : summary].join('\n');
}

function renderFiles({ directory, files }: SpillFileList): string {
  if (files.length === 0) return `Nothing has spilled into ${printable(directory)}.`;
  const rows = files.map((file) => [
    formatTime(file.modifiedAt),
    formatBytes(file.bytes),
    file.name,
    printable(file.session),
  ]);
  return table(['WHEN', 'SIZE', 'FILE', 'SESSION'], rows);
}
