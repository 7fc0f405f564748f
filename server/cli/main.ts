import { Command, CommanderError } from 'commander';
import { AppError } from '@/server/rules/errors';
import { packageVersion } from '@/server/system/package-root';
import { registerAgents } from './commands/agents';
import { registerDoctor } from './commands/doctor';
import { registerMemory } from './commands/memory';
import { registerPending } from './commands/pending';
import { registerProfile } from './commands/profile';
import { registerProviders } from './commands/providers';
import { registerServe } from './commands/serve';
import { registerSessions } from './commands/sessions';
import { registerSettings } from './commands/settings';
import { registerUpdate } from './commands/update';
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

// Command modules import their services inside the action, so that each command loads only what it runs.
for (const register of [
  registerServe,
  registerProfile,
  registerMemory,
  registerPending,
  registerSettings,
  registerSessions,
  registerDoctor,
  registerProviders,
  registerAgents,
  registerUpdate,
]) {
  register(program);
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) reportFailure(error, json);
  else if (error.exitCode !== 0) reportFailure(usageError(error), json);
});

function usageError(error: CommanderError): AppError {
  const cause = error.code === 'commander.help' ? 'A subcommand is needed.' : error.message.replace(/^error: /, '');
  return new AppError('invalid_input', `${cause}\nAdd --help to see what a command takes.`);
}
