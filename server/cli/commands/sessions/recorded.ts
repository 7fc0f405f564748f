import { AppError, toProblem } from '@/server/rules/errors';
import { command, type Command, type Invocation } from '../../command';
import { note, oneLine, plural, printable } from '../../format';
import { textArgument } from '../../input';
import { confirm } from '../../prompt';
import { registerSessionsImport } from './import';

export function registerRecordedSessions(sessions: Command): void {
  command(sessions, 'new [id]', 'start a session with fresh memory, ending session <id> if one is named')
    .option('--source <name>', 'where the conversation takes place')
    .option('--title <text>', 'its title')
    .examples('new --title "Trip planning"', 'new 20260302_090000_5f3a1c9e')
    .run(async ({ ctx, options, profile, parse, print }, id?: string) => {
      const { renewSession, startSession } = await import('@/server/services/sessions/recorded/live-session');
      const { startInput } = await import('@/server/services/sessions/recorded/schemas');
      const input = await parse(startInput, { ...options, profile });
      const session =
        id === undefined
          ? await startSession(ctx, { ...input, source: input.source ?? 'cli' })
          : await renewSession(ctx, { ...input, id });
      print(session, ({ snapshot }) => `Started session ${session.id}\n\n${printable(snapshot) || 'Memory is empty.'}`);
    });

  command(sessions, 'append <id>', 'record a message in a session that was started here; "-" is standard input')
    .choice('<role>', 'who said it', ['user', 'assistant'])
    .argument('<text>')
    .examples('append 20260302_090000_5f3a1c9e user "When do backups run?"')
    .run(async ({ ctx, profile, print }, id: string, role: string, text: string) => {
      const { appendMessages } = await import('@/server/services/sessions/recorded/live-session');
      const appended = await appendMessages(ctx, { profile, id, role, content: await textArgument(text) });
      print(appended, ({ messageCount }) => `Recorded. The session has ${plural(messageCount, 'message')}.`);
    });

  registerSessionsImport(sessions);

  command(
    sessions,
    'delete <id>',
    "delete a session that was recorded or imported here; Hermes's own are never changed",
  )
    .yes('do not ask first')
    .examples('delete 20260302_090000_5f3a1c9e')
    .run(deleteOne);
}

async function deleteOne({ ctx, options, profile, print }: Invocation, id: string) {
  const { deleteSession } = await import('@/server/services/sessions/recorded/delete-session');
  const { readSession } = await import('@/server/services/sessions/recorded/live-session');
  const { updateArchives, updateExistingIndex } = await import('@/server/services/sessions/update-index');
  const input = { profile, id };
  await updateArchives(ctx, input);
  const { title, messageCount } = await readSession(ctx, input);
  const question = `Delete "${oneLine(title ?? id, 40)}" and its ${plural(messageCount, 'message')} for good?`;
  if (!options.yes && !(await confirm(question))) {
    const message = 'Nothing was deleted. A deleted session cannot be restored; add --yes to go ahead.';
    throw new AppError('forbidden', message);
  }
  const deleted = await deleteSession(ctx, input);
  await updateExistingIndex(ctx, profile).catch((error: unknown) => {
    note(`Its words are still in the search index: ${toProblem(error).message}`);
  });
  print(deleted, ({ messages }) => `Deleted ${printable(id)} and its ${plural(messages, 'message')}.`);
}
