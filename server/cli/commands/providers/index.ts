import type { Command } from 'commander';
import { examples } from '../../help';
import { registerPlugins } from './plugins';
import { registerProviderMemories } from './memories';
import { registerProviderSetup } from './setup';
import { registerSpill } from './spill';

export function registerProviders(program: Command): void {
  const providers = program
    .command('providers')
    .description('see, use and switch external memory providers')
    .addHelpText(
      'after',
      examples([
        'memdesk providers status --check',
        'memdesk providers activate holographic',
        'memdesk providers set mem0 key - < key.txt',
        'memdesk providers move "preview server"',
        'memdesk providers recall "when is the preview server rebuilt?"',
        'memdesk providers spill set --prefetch on --max-chars 8000',
      ]),
    );
  registerProviderSetup(providers);
  registerProviderMemories(providers);
  registerSpill(providers);
  registerPlugins(program);
}
