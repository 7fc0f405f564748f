import { releaseLabel } from '@/server/rules/install/update';
import { formatBytes } from '@/server/rules/limits';
import type { Context } from '@/server/services/context';
import type { PointDetail, PointList, RestoredFile } from '@/server/services/install/restore-points/schemas';
import { command, type Command } from '../../command';
import { formatTime, lines, oneLine, printable, table } from '../../format';
import { progress, withProgress } from '../../progress';
import { requireConsent } from '../../prompt';

const schemas = () => import('@/server/services/install/restore-points/schemas');
const loadListing = () => import('@/server/services/install/restore-points/list-points');

const ID_HELP = 'a restore point from "list", or "latest"';

export function registerRestorePoints(program: Command): void {
  const points = command(
    program,
    'restore-points',
    "list, make and use copies of every profile and the install's state",
  )
    .installDir()
    .examples(
      'restore-points create --label "before the move"',
      'restore-points show latest',
      'restore-points restore latest memories/MEMORY.md',
    );

  command(points, 'list', 'list them with their sizes, newest first', { isDefault: true }).run(async ({ ctx, print }) =>
    print(await (await loadListing()).listRestorePoints(ctx), renderList),
  );

  command(points, 'create', 'make one that is kept until you delete it')
    .option('--label <text>', 'a note to know it by')
    .option('--no-conversations', 'leave out state.db')
    .examples('create --label "before the move"')
    .run<{ label?: string; conversations: boolean }>(async ({ ctx, options, parse, print }) => {
      const { createPoint } = await import('@/server/services/install/restore-points/create-point');
      const input = await parse((await schemas()).createPointInput, options);
      progress('Copying every profile…');
      const point = await createPoint(withProgress(ctx), input);
      print(point, ({ id, bytes }) => `Made restore point ${id} (${formatBytes(bytes)}).`);
    });

  command(points, 'show', 'list the files in one')
    .argument('<id>', ID_HELP)
    .examples('show latest')
    .run(async ({ ctx, print }, id: string) =>
      print(await (await loadListing()).showRestorePoint(ctx, { id: await pointIdOf(ctx, id) }), renderFiles),
    );

  command(points, 'restore', 'put back one file of a profile; the present one is saved first')
    .argument('<id>', ID_HELP)
    .argument('<file>', 'as "show" lists it; -p names the profile')
    .yes()
    .examples('restore latest memories/MEMORY.md', 'restore latest config.yaml -p work')
    .run(async ({ ctx, options, profile, parse, print }, typed: string, path: string) => {
      const id = await pointIdOf(ctx, typed);
      const { findPointFile, restoreFile } = await import('@/server/services/install/restore-points/restore-file');
      const input = await parse((await schemas()).restoreFileInput, { id, path, profile });
      findPointFile(ctx, input);
      await requireConsent(options, `Put back ${printable(path)} of ${profile} from ${id}?`);
      print(await restoreFile(ctx, input), renderRestored);
    });

  command(points, 'bring-back', 'make a deleted profile again, with its history and without its agent tokens')
    .argument('<id>', ID_HELP)
    .argument('<profile>', 'a profile in it that has been deleted')
    .option('--as <name>', 'another name for it, if its own is taken')
    .examples('bring-back latest work')
    .run<{ as?: string }>(async ({ ctx, options, parse, print }, typed: string, profile: string) => {
      const { bringBackProfile } = await import('@/server/services/install/restore-points/bring-back');
      const request = { id: await pointIdOf(ctx, typed), profile, name: options.as };
      const input = await parse((await schemas()).bringBackInput, request);
      print(await bringBackProfile(withProgress(ctx), input), ({ name, path, notices }) =>
        printable(lines(`Brought back '${name}' at ${path}.`, ...notices.map(({ message }) => message))),
      );
    });

  command(points, 'delete', 'delete one for good')
    .argument('<id>', ID_HELP)
    .yes()
    .examples('delete latest')
    .run(async ({ ctx, options, print }, typed: string) => {
      const id = await pointIdOf(ctx, typed);
      const { assertDeletable, deletePoint } = await import('@/server/services/install/restore-points/prune-points');
      await assertDeletable(ctx, { id });
      await requireConsent(options, `Delete restore point ${id}?`);
      print(await deletePoint(ctx, { id }), () => `Deleted restore point ${id}.`);
    });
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
  const rows = files.map(({ profile, path, bytes }) => [profile, formatBytes(bytes), printable(path)]);
  return table(['PROFILE', 'SIZE', 'FILE'], rows);
}

function renderRestored({ profile, path, changed, savedPoint, notices }: RestoredFile): string {
  if (!changed) return `${printable(path)} of ${profile} is already as it was then.`;
  const saved = savedPoint ? ` What it replaced is in restore point ${savedPoint}.` : '';
  return printable(lines(`Restored ${path} of ${profile}.${saved}`, ...notices.map(({ message }) => message)));
}
