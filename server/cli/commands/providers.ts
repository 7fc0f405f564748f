import type { Command } from 'commander';
import { examples } from '../help';
import { registerPlugins } from './providers-plugins';
import { registerProviderMemories } from './providers-memories';
import { registerProviderSetup } from './providers-setup';
import { registerSpill } from './providers-spill';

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
