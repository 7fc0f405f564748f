import type { Command } from 'commander';
import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import type { ArchiveStatus } from '@/server/services/sessions/archive/schemas';
import { plural, table } from '../../format';
import { examples } from '../../help';
import { action, note, type Invocation } from '../../invocation';
import { confirm } from '../../prompt';
import { streamExportFile } from '../../write-export-file';
import { describeImport, importWarnings } from './import';
import { progressPrinter } from './shared';

const loadArchive = () => import('@/server/services/sessions/archive/manage');

export function registerSessionsArchive(sessions: Command): void {
  const archive = sessions
    .command('archive')
    .description('keep the conversations that Hermes prunes, in every profile or the one named with -p')
    .addHelpText('after', examples(['memdesk sessions archive on', 'memdesk sessions archive status -p work']));
  archive
    .command('status', { isDefault: true })
    .description('copy what is new, and show its size')
    .action(action(showStatus));
  archive
    .command('on')
    .description('copy every conversation now, and new ones whenever memdesk runs')
    .action(action((invocation) => turn(invocation, true)));
  archive
    .command('off')
    .description('stop copying; what it has stays')
    .action(action((invocation) => turn(invocation, false)));
  archive
    .command('export <file>')
    .description(
      'write one profile\'s archive, and its recorded and imported sessions, as "sessions import" reads them',
    )
    .addHelpText('after', examples(['memdesk sessions archive export archive.jsonl']))
    .action(action(exportAll));
  archive
    .command('clear')
    .description("turn one profile's archive off, and delete all of it for good")
    .option('-y, --yes', 'do not ask')
    .addHelpText('after', examples(['memdesk sessions archive clear -p work']))
    .action(action(clear));
}

async function turn(invocation: Invocation, enabled: boolean): Promise<void> {
  const { imports } = await (
    await loadArchive()
  ).setArchive(invocation.ctx, { profile: invocation.options.profile, enabled });
  for (const report of imports)
    note(
      [
        `${report.profile}, sessions/*.json: ${describeImport(report)}`,
        ...importWarnings({ ...report, inHermes: 0 }),
      ].join('\n'),
    );
  await showStatus(invocation);
}

async function showStatus({ ctx, options: { profile }, print }: Invocation): Promise<void> {
  const { updateArchives } = await import('@/server/services/sessions/update-index');
  await updateArchives(ctx, { profile, onProgress: progressPrinter() });
  print(await (await loadArchive()).readArchive(ctx, { profile }), renderStatus);
}

async function exportAll({ ctx, args: [file = ''], profile, print }: Invocation): Promise<void> {
  const { updateArchives } = await import('@/server/services/sessions/update-index');
  await updateArchives(ctx, { profile: profile(), onProgress: progressPrinter() });
  const { sessions, lines } = await (await loadArchive()).exportArchive(ctx, { profile: profile() });
  await streamExportFile(file, lines);
  print({ path: file, sessions }, () => `Wrote ${plural(sessions, 'session')} to ${file}.`);
}

async function clear(invocation: Invocation<{ yes?: boolean }>): Promise<void> {
  const { ctx, print } = invocation;
  const profile = invocation.profile();
  const { updateArchives } = await import('@/server/services/sessions/update-index');
  const { clearArchive, readArchive } = await loadArchive();
  await updateArchives(ctx, { profile });
  const { pruned } = await readArchive(ctx, { profile });
  const stake = `It holds the only copy of ${plural(pruned, 'session')}.`;
  if (!invocation.options.yes && !(await confirm(`Delete the archive of ${profile}? ${stake}`)))
    throw new AppError('forbidden', `The archive was not deleted. ${stake} Add --yes to go ahead.`);
  print(await clearArchive(ctx, { profile }), renderStatus);
}

function renderStatus({ enabled, profiles }: ArchiveStatus): string {
  const rows = profiles.map((each) => [
    each.profile,
    each.enabled ? 'on' : 'off',
    each.sessions,
    each.pruned,
    formatBytes(each.bytes),
  ]);
  const advice = enabled ? '\nNew messages are copied while the server runs, and with each "sessions search".' : '';
  return table(['PROFILE', 'ARCHIVE', 'SESSIONS', 'ONLY HERE', 'SIZE'], rows) + advice;
}
