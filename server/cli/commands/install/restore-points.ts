import type { Command } from 'commander';
import { releaseLabel } from '@/server/rules/install/update';
import { formatBytes } from '@/server/rules/limits';
import type { Context } from '@/server/services/context';
import type { PointDetail, PointList, RestoredFile } from '@/server/services/install/restore-points/schemas';
import { formatTime, oneLine, printable, table } from '../../format';
import { examples } from '../../help';
import { withProgress } from '../../job-progress';
import { installAction, installDirOption, progress, requireConsent, yesOption } from './update-shared';

const loadSchemas = () => import('@/server/services/install/restore-points/schemas');
const loadListing = () => import('@/server/services/install/restore-points/list-points');

const ID_HELP = 'a restore point from "list", or "latest"';

export function registerRestorePoints(program: Command): void {
  const points = program
    .command('restore-points')
    .description("list, make and use copies of every profile and the install's state")
    .addOption(installDirOption())
    .addHelpText(
      'after',
      examples([
        'memdesk restore-points create --label "before the move"',
        'memdesk restore-points show latest',
        'memdesk restore-points restore latest memories/MEMORY.md',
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
    .addHelpText('after', examples(['memdesk restore-points create --label "before the move"']))
    .action(
      installAction<{ label?: string; conversations: boolean }>(async ({ ctx, options, parse, print }) => {
        const { createPoint } = await import('@/server/services/install/restore-points/create-point');
        const input = await parse((await loadSchemas()).createPointInput, options);
        progress('Copying every profile…');
        const point = await createPoint(withProgress(ctx), input);
        print(point, ({ id, bytes }) => `Made restore point ${id} (${formatBytes(bytes)}).`);
      }),
    );

  points
    .command('show')
    .description('list the files in one')
    .argument('<id>', ID_HELP)
    .addHelpText('after', examples(['memdesk restore-points show latest']))
    .action(
      installAction(async ({ ctx, args: [id = ''], print }) =>
        print(await (await loadListing()).showRestorePoint(ctx, { id: await pointIdOf(ctx, id) }), renderFiles),
      ),
    );

  points
    .command('restore')
    .argument('<id>', ID_HELP)
    .argument('<file>', 'as "show" lists it; -p names the profile')
    .description('put back one file of a profile; the present one is saved first')
    .addOption(yesOption())
    .addHelpText(
      'after',
      examples([
        'memdesk restore-points restore latest memories/MEMORY.md',
        'memdesk restore-points restore latest config.yaml -p work',
      ]),
    )
    .action(
      installAction(async ({ ctx, options, args: [typed = '', path = ''], profile, parse, print }) => {
        const id = await pointIdOf(ctx, typed);
        const { findPointFile, restoreFile } = await import('@/server/services/install/restore-points/restore-file');
        const input = await parse((await loadSchemas()).restoreFileInput, { id, path, profile: profile() });
        findPointFile(ctx, input);
        await requireConsent(options, `Put back ${printable(path)} of ${input.profile} from ${id}?`);
        print(await restoreFile(ctx, input), renderRestored);
      }),
    );

  points
    .command('bring-back')
    .argument('<id>', ID_HELP)
    .argument('<profile>', 'a profile in it that has been deleted')
    .description('make a deleted profile again, with its history and without its agent tokens')
    .option('--as <name>', 'another name for it, if its own is taken')
    .addHelpText('after', examples(['memdesk restore-points bring-back latest work']))
    .action(
      installAction<{ as?: string }>(async ({ ctx, options, args: [typed = '', profile = ''], parse, print }) => {
        const { bringBackProfile } = await import('@/server/services/install/restore-points/bring-back');
        const request = { id: await pointIdOf(ctx, typed), profile, name: options.as };
        const input = await parse((await loadSchemas()).bringBackInput, request);
        print(await bringBackProfile(withProgress(ctx), input), ({ name, path, notices }) =>
          printable([`Brought back '${name}' at ${path}.`, ...notices.map(({ message }) => message)].join('\n')),
        );
      }),
    );

  points
    .command('delete')
    .argument('<id>', ID_HELP)
    .description('delete one for good')
    .addOption(yesOption())
    .addHelpText('after', examples(['memdesk restore-points delete latest']))
    .action(
      installAction(async ({ ctx, options, args: [typed = ''], print }) => {
        const id = await pointIdOf(ctx, typed);
        const { assertDeletable, deletePoint } = await import('@/server/services/install/restore-points/prune-points');
        await assertDeletable(ctx, { id });
        await requireConsent(options, `Delete restore point ${id}?`);
        print(await deletePoint(ctx, { id }), () => `Deleted restore point ${id}.`);
      }),
    );
}

/** Resolved once, so that a point which is made while we ask cannot take the place of the one that was named. */
export async function pointIdOf(ctx: Context, typed: string): Promise<string> {
  return (typed === 'latest' && (await loadListing()).newestPointId(ctx)) || typed;
}

function renderList({ points }: PointList): string {
  if (points.length === 0)
    return 'There are no restore points. Each update makes one, and so does "memdesk restore-points create".';
  const rows = points.map((point) => [
    point.id,
    point.createdAt ? formatTime(point.createdAt) : '',
    point.kind ?? 'damaged',
    point.health,
    releaseLabel(point.version, point.commit),
    formatBytes(point.bytes),
    point.conversations ? 'yes' : 'no',
    oneLine(point.label ?? '', 40),
  ]);
  return table(['ID', 'MADE', 'KIND', 'STATE', 'HERMES', 'SIZE', 'CONVERSATIONS', 'LABEL'], rows);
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
