import { CommanderError } from 'commander';
import { AppError } from '@/server/rules/errors';
import type { SharedOptions } from './command';
import { registerCommands } from './commands';
import { createProgram } from './program';
import { reportFailure } from './report-failure';

const json = process.argv.includes('--json');
let scope: SharedOptions = {};
const program = createProgram().hook('preAction', (_program, command) => void (scope = command.optsWithGlobals()));

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

registerCommands(program, process.argv.slice(2))
  .then(() => program.parseAsync())
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) reportFailure(error, { ...scope, json });
    else if (error.exitCode !== 0) reportFailure(usageError(error), { json });
  });

function usageError(error: CommanderError): AppError {
  const cause = error.code === 'commander.help' ? 'A subcommand is needed.' : error.message.replace(/^error: /, '');
  return new AppError('invalid_input', `${cause}\nAdd --help to see what a command takes.`);
}
