import { packageVersion } from '@/server/system/package-root';
import { Command } from './command';

/** The top level, with the options of every command. It throws where commander would exit. */
export function createProgram(): Command {
  return new Command('memdesk')
    .description("See and control an AI agent's long-term memory.")
    .version(packageVersion())
    .option('--home <dir>', "the Hermes home (default: HERMES_HOME, else Hermes's own)")
    .option('-p, --profile <name>', 'the profile (default: the active one)')
    .option('--json', 'print JSON')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .examples('memdesk --demo', 'memdesk memory list', 'memdesk memory add "Backups run at 02:00."')
    .exitOverride();
}
