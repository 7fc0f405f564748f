import { AppError } from '@/server/rules/errors';
import { formatBytes } from '@/server/rules/limits';
import type { ArchiveStatus } from '@/server/services/sessions/archive/schemas';
import { command, type Command, type Invocation } from '../../command';
import { note, plural, table } from '../../format';
import { confirm } from '../../prompt';
import { streamExportFile } from '../../write-export-file';
import { describeImport, importWarnings } from './import';
import { loadIndexing, progressPrinter } from './shared';

const loadArchive = () => import('@/server/services/sessions/archive/manage');

export function registerSessionsArchive(sessions: Command): void {
  const archive = command(
    sessions,
    'archive',
    'keep the conversations that Hermes prunes, in every profile or the one named with -p',
  ).examples('archive on', 'archive status -p work');
  command(archive, 'status', 'copy what is new, and show its size', { isDefault: true }).run(showStatus);
  command(archive, 'on', 'copy every conversation now, and new ones whenever memdesk runs').run(turn(true));
  command(archive, 'off', 'stop copying; what it has stays').run(turn(false));
  command(
    archive,
    'export <file>',
    'write one profile\'s archive, and its recorded and imported sessions, as "sessions import" reads them',
  )
    .examples('export archive.jsonl')
    .run(exportAll);
  command(archive, 'clear', "turn one profile's archive off, and delete all of it for good")
    .yes('do not ask')
    .examples('clear -p work')
    .run(clear);
}

function turn(enabled: boolean) {
  return async (invocation: Invocation) => {
    const { setArchive } = await loadArchive();
    const { imports } = await setArchive(invocation.ctx, { profile: invocation.options.profile, enabled });
    for (const report of imports) {
      note(`${report.profile}, sessions/*.json: ${describeImport(report)}`);
      for (const warning of importWarnings({ ...report, inHermes: 0 })) note(warning);
    }
    await showStatus(invocation);
  };
}

async function showStatus({ ctx, options: { profile }, print }: Invocation): Promise<void> {
  await (await loadIndexing()).updateArchives(ctx, { profile, onProgress: progressPrinter() });
  print(await (await loadArchive()).readArchive(ctx, { profile }), renderStatus);
}

async function exportAll({ ctx, profile, print }: Invocation, file: string): Promise<void> {
  await (await loadIndexing()).updateArchives(ctx, { profile, onProgress: progressPrinter() });
  const { sessions, lines } = await (await loadArchive()).exportArchive(ctx, { profile });
  await streamExportFile(file, lines);
  print({ path: file, sessions }, () => `Wrote ${plural(sessions, 'session')} to ${file}.`);
}

async function clear({ ctx, options, profile, print }: Invocation): Promise<void> {
  const { clearArchive, readArchive } = await loadArchive();
  await (await loadIndexing()).updateArchives(ctx, { profile });
  const { pruned } = await readArchive(ctx, { profile });
  const stake = `It holds the only copy of ${plural(pruned, 'session')}.`;
  if (!options.yes && !(await confirm(`Delete the archive of ${profile}? ${stake}`)))
    throw new AppError('forbidden', `The archive was not deleted. ${stake} Add --yes to go ahead.`);
  print(await clearArchive(ctx, { profile }), renderStatus);
}

function renderStatus({ enabled, profiles }: ArchiveStatus): string {
  const rows = profiles.map((one) => [
    one.profile,
    one.enabled ? 'on' : 'off',
    one.sessions,
    one.pruned,
    formatBytes(one.bytes),
  ]);
  const advice = enabled ? '\nNew messages are copied while the server runs, and with each "sessions search".' : '';
  return table(['PROFILE', 'ARCHIVE', 'SESSIONS', 'ONLY HERE', 'SIZE'], rows) + advice;
}
