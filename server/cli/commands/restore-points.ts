import type { Command } from 'commander';
import { formatBytes } from '@/server/rules/limits';
import { releaseLabel } from '@/server/rules/update';
import type { PointDetail, PointList, RestoredFile } from '@/server/services/restore-points/schemas';
import { formatTime, oneLine, printable, table } from '../format';
import { examples } from '../help';
import { installAction, installDirOption, requireConsent, yesOption } from './update-shared';

const loadSchemas = () => import('@/server/services/restore-points/schemas');
const loadListing = () => import('@/server/services/restore-points/list-points');

export function registerRestorePoints(program: Command): void {
  const points = program
    .command('restore-points')
    .description("list, make and use copies of every profile and the install's state")
    .addOption(installDirOption())
    .addHelpText(
      'after',
      examples([
        'memdesk restore-points create --label "before the move"',
        'memdesk restore-points restore 20261225-084500 cron/jobs.json',
      ]),
    );

  points
    .command('list', { isDefault: true })
    .description('list them with their sizes, newest first')
    .action(
      installAction(async ({ ctx, print }) => print(await (await loadListing()).listRestorePoints(ctx), renderList)),
    );

  points
    .command('create')
    .description('make one that is kept until you delete it')
    .option('--label <text>', 'a note to know it by')
    .option('--no-conversations', 'leave out state.db')
    .action(
      installAction<{ label?: string; conversations: boolean }>(async ({ ctx, options, parse, print }) => {
        const { createPoint } = await import('@/server/services/restore-points/create-point');
        const point = await createPoint(ctx, await parse((await loadSchemas()).createPointInput, options));
        print(point, ({ id, bytes }) => `Made restore point ${id} (${formatBytes(bytes)}).`);
      }),
    );

  points
    .command('show <id>')
    .description('list the files in one')
    .action(
      installAction(async ({ ctx, args: [id = ''], print }) =>
        print((await loadListing()).showRestorePoint(ctx, { id }), renderFiles),
      ),
    );

  points
    .command('restore <id> <file>')
    .description('put back one file of a profile; the present one is saved first')
    .addOption(yesOption())
    .action(
      installAction(async ({ ctx, options, args: [id = '', path = ''], profile, parse, print }) => {
        const { findPointFile, restoreFile } = await import('@/server/services/restore-points/restore-file');
        const input = await parse((await loadSchemas()).restoreFileInput, { id, path, profile: profile() });
        findPointFile(ctx, input);
        await requireConsent(options, `Overwrite ${printable(path)} of ${input.profile}?`);
        print(await restoreFile(ctx, input), renderRestored);
      }),
    );

  points
    .command('delete <id>')
    .description('delete one for good')
    .addOption(yesOption())
    .action(
      installAction(async ({ ctx, options, args: [id = ''], print }) => {
        const { assertDeletable, deletePoint } = await import('@/server/services/restore-points/prune-points');
        await assertDeletable(ctx, { id });
        await requireConsent(options, `Delete restore point ${printable(id)}?`);
        print(await deletePoint(ctx, { id }), () => `Deleted restore point ${id}.`);
      }),
    );
}

function renderList({ points }: PointList): string {
  if (points.length === 0)
    return 'There are no restore points. Each update makes one, and so does "memdesk restore-points create".';
  const rows = points.map((point) => [
    point.id,
    point.createdAt ? formatTime(point.createdAt) : '',
    point.kind ?? 'damaged',
    releaseLabel(point.version, point.commit),
    formatBytes(point.bytes),
    point.conversations ? 'yes' : 'no',
    oneLine(point.label ?? '', 40),
  ]);
  return table(['ID', 'MADE', 'KIND', 'HERMES', 'SIZE', 'CONVERSATIONS', 'LABEL'], rows);
}

function renderFiles({ files }: PointDetail): string {
  return table(
    ['PROFILE', 'SIZE', 'FILE'],
    files.map(({ profile, path, bytes }) => [profile, formatBytes(bytes), printable(path)]),
  );
}

function renderRestored({ profile, path, changed, savedPoint, notices }: RestoredFile): string {
  if (!changed) return `${printable(path)} of ${profile} is already as it was then.`;
  const saved = savedPoint ? ` What it replaced is in restore point ${savedPoint}.` : '';
  return [
    `Restored ${printable(path)} of ${profile}.${saved}`,
    ...notices.map(({ message }) => printable(message)),
  ].join('\n');
}
