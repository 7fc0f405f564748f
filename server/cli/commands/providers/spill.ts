import { formatBytes } from '@/server/rules/limits';
import { SPILL_KEYS } from '@/server/rules/providers/spill';
import { groupDigits } from '@/server/rules/text';
import type { SpillFileList, SpillView } from '@/server/services/providers/spill/schemas';
import { command, wholeNumber, wrongUsage, type Command } from '../../command';
import { formatTime, lines, plural, printable, table } from '../../format';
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
  const spill = command(providers, 'spill', 'when a long recall goes to a file, and those files').examples(
    'spill set --prefetch on --max-chars 8000',
    'spill list',
    'spill clear --all',
  );

  command(spill, 'settings', 'show the settings and the threshold that they give', { isDefault: true }).run(
    async ({ ctx, profile, print }) => {
      print((await loadSettings()).readSpillSettings(ctx, { profile }), renderSettings);
    },
  );

  command(spill, 'set', 'change the settings')
    .choice('--enabled <state>', 'off: nothing ever spills', ['on', 'off'])
    .choice('--prefetch <state>', 'on: recall spills at --max-chars', ['on', 'off'])
    .option(
      '--max-chars <count>',
      "the longest text that a hook's output, or with --prefetch a recall, may be",
      wholeNumber,
    )
    .option('--head <count>', 'characters kept from the start', wholeNumber)
    .option('--tail <count>', 'characters kept from the end', wholeNumber)
    .option('--directory <path>', 'where the files go; "" restores the default')
    .examples('set --prefetch on --max-chars 8000')
    .run<SetOptions>(async ({ ctx, options, profile, parse, print }) => {
      const { spillUpdateInput } = await import('@/server/services/providers/spill/schemas');
      const flag = (state?: string) => (state === undefined ? undefined : state === 'on');
      const { maxChars, head: previewHead, tail: previewTail, directory } = options;
      const flags = { enabled: flag(options.enabled), prefetchSpill: flag(options.prefetch) };
      const values = { ...flags, maxChars, previewHead, previewTail, directory };
      if (Object.values(values).every((value) => value === undefined))
        throw wrongUsage('Give at least one setting. See "memdesk providers spill set --help".');
      if (maxChars === 0) throw wrongUsage('--max-chars must be at least 1.');
      const input = await parse(spillUpdateInput, { profile, values });
      print(await (await loadSettings()).updateSpillSettings(ctx, input), (view) =>
        lines(renderSettings(view), view.restartNeeded && RESTART_NOTE),
      );
    });

  command(spill, 'list', 'list the spilled files, newest first').run(async ({ ctx, profile, print }) => {
    print((await loadFiles()).listSpilled(ctx, { profile }), renderFiles);
  });

  command(spill, 'show <file>', 'print a spilled file, given its name or path')
    .examples('show c05e5c23aa6eb505201f349ae249b777.txt')
    .run(async ({ ctx, profile, print }, name: string) => {
      print((await loadFiles()).readSpilled(ctx, { profile, name }), ({ text }) => printable(text));
    });

  command(spill, 'clear [file]', 'delete one spilled file')
    .option('--all', 'delete every one')
    .examples('clear --all')
    .run<{ all?: boolean }>(async ({ ctx, options: { all = false }, profile, print }, name?: string) => {
      const cleared = (await loadFiles()).clearSpilled(ctx, { profile, name, all });
      print(cleared, ({ removed, bytes }) => `Deleted ${plural(removed, 'file')}, ${formatBytes(bytes)}.`);
    });
}

function renderSettings(view: SpillView): string {
  const names = Object.keys(SPILL_KEYS) as (keyof typeof SPILL_KEYS)[];
  const summary =
    view.threshold === null ? 'Recall never spills.' : `Recall spills past ${groupDigits(view.threshold)} characters.`;
  const rows = names.map((name) => [SPILL_KEYS[name], printable(String(view[name]))]);
  return lines(table([], rows), '', view.problem ? printable(view.problem.message) : summary);
}

function renderFiles({ directory, files }: SpillFileList): string {
  if (files.length === 0) return `Nothing has spilled into ${printable(directory)}.`;
  const rows = files.map((one) => [
    formatTime(one.modifiedAt),
    formatBytes(one.bytes),
    one.name,
    printable(one.session),
  ]);
  return table(['WHEN', 'SIZE', 'FILE', 'SESSION'], rows);
}
