import type { Command } from 'commander';
import { examples } from '../../help';
import { registerSessionsArchive } from './archive';
import { registerSessionsOpen } from './open';
import { registerSessionsRead } from './read';
import { registerSessionsSearch } from './search';

export function registerSessions(program: Command): void {
  const sessions = sessionsCommand(program).addHelpText(
    'after',
    examples([
      'memdesk sessions search why was the report slow',
      'memdesk sessions list --source telegram',
      'memdesk sessions open',
    ]),
  );
  registerSessionsSearch(sessions);
  registerSessionsRead(sessions);
  registerSessionsOpen(sessions);
  registerSessionsArchive(sessions);
}

/** The `sessions` command, for any module that adds a subcommand to it. */
export function sessionsCommand(program: Command): Command {
  const existing = program.commands.find((command) => command.name() === 'sessions');
  return existing ?? program.command('sessions').description('search, read and export past conversations');
}
