import { Argument, type Command } from 'commander';
import { AppError, toProblem } from '@/server/rules/errors';
import { oneLine, plural, printable } from '../../format';
import { examples } from '../../help';
import { textArgument } from '../../input';
import { action, note, type Invocation } from '../../invocation';
import { confirm } from '../../prompt';
import { registerSessionsImport } from '../sessions/import';
import { sessionsCommand } from '../sessions/index';

export function registerAgentSessions(program: Command): void {
  const sessions = sessionsCommand(program);

  sessions
    .command('new [id]')
    .description('start a session with fresh memory, ending session <id> if one is named')
    .option('--source <name>', 'where the conversation takes place')
    .option('--title <text>', 'its title')
    .addHelpText(
      'after',
      examples(['memdesk sessions new --title "Trip planning"', 'memdesk sessions new 20260302_090000_5f3a1c9e']),
    )
    .action(action(startNext));

  sessions
    .command('append <id>')
    .description('record a message in a session that was started here; "-" is standard input')
    .addArgument(new Argument('<role>', 'who said it').choices(['user', 'assistant']))
    .argument('<text>')
    .addHelpText('after', examples(['memdesk sessions append 20260302_090000_5f3a1c9e user "When do backups run?"']))
    .action(action(appendOne));

  registerSessionsImport(sessions);

  sessions
    .command('delete <id>')
    .description("delete a session that was recorded or imported here; Hermes's own are never changed")
    .option('-y, --yes', 'do not ask first')
    .addHelpText('after', examples(['memdesk sessions delete 20260302_090000_5f3a1c9e']))
    .action(action(deleteOne));
}

async function startNext({
  ctx,
  options,
  args: [id],
  profile,
  parse,
  print,
}: Invocation<{ source?: string; title?: string }>) {
  const { renewSession, startSession } = await import('@/server/services/sessions/recorded/live-session');
  const { startInput } = await import('@/server/services/sessions/recorded/schemas');
  const input = await parse(startInput, { profile: profile(), source: options.source, title: options.title });
  const session =
    id === undefined
      ? await startSession(ctx, { ...input, source: input.source ?? 'cli' })
      : await renewSession(ctx, { ...input, id });
  print(session, ({ snapshot }) => `Started session ${session.id}\n\n${printable(snapshot) || 'Memory is empty.'}`);
}

async function appendOne({ ctx, args: [id = '', role, text], profile, print }: Invocation) {
  const { appendMessages } = await import('@/server/services/sessions/recorded/live-session');
  const appended = await appendMessages(ctx, { profile: profile(), id, role, content: await textArgument(text) });
  print(appended, ({ messageCount }) => `Recorded. The session has ${plural(messageCount, 'message')}.`);
}

async function deleteOne({ ctx, options, args: [id = ''], profile, print }: Invocation<{ yes?: boolean }>) {
  const { deleteSession } = await import('@/server/services/sessions/recorded/delete-session');
  const { readSession } = await import('@/server/services/sessions/recorded/live-session');
  const { updateArchives, updateExistingIndex } = await import('@/server/services/sessions/update-index');
  const input = { profile: profile(), id };
  await updateArchives(ctx, input);
  const { title, messageCount } = await readSession(ctx, input);
  const question = `Delete "${oneLine(title ?? id, 40)}" and its ${plural(messageCount, 'message')} for good?`;
  if (!options.yes && !(await confirm(question))) {
    throw new AppError(
      'forbidden',
      'Nothing was deleted. A deleted session cannot be restored; add --yes to go ahead.',
    );
  }
  const deleted = await deleteSession(ctx, input);
  await updateExistingIndex(ctx, input.profile).catch((error: unknown) => {
    note(`Its words are still in the search index: ${toProblem(error).message}`);
  });
  print(deleted, ({ messages }) => `Deleted ${printable(id)} and its ${plural(messages, 'message')}.`);
}
