import { Command, CommanderError } from 'commander';
import { AppError } from '@/server/rules/errors';
import { packageVersion } from '@/server/system/package-root';
import { registerCommands } from './commands';
import { examples } from './help';
import { reportFailure } from './report-failure';

const json = process.argv.includes('--json');

const program = new Command('memdesk')
  .description("See and control an AI agent's long-term memory.")
  .version(packageVersion())
  .option('--home <dir>', "the Hermes home (default: HERMES_HOME, else Hermes's own)")
  .option('-p, --profile <name>', 'the profile (default: the active one)')
  .option('--json', 'print JSON')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: () => undefined })
  .addHelpText(
    'after',
    examples(['memdesk --demo', 'memdesk memory list', 'memdesk memory add "Backups run at 02:00."']),
  )
  .exitOverride();

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

registerCommands(program, process.argv.slice(2))
  .then(() => program.parseAsync())
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) reportFailure(error, json);
    else if (error.exitCode !== 0) reportFailure(usageError(error), json);
  });

function usageError(error: CommanderError): AppError {
  const cause = error.code === 'commander.help' ? 'A subcommand is needed.' : error.message.replace(/^error: /, '');
  return new AppError('invalid_input', `${cause}\nAdd --help to see what a command takes.`);
}
