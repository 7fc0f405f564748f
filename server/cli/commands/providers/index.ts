import { command, type Command } from '../../command';
import { registerProviderMemories } from './memories';
import { registerPlugins } from './plugins';
import { registerProviderSetup } from './setup';
import { registerSpill } from './spill';

export function registerProviders(program: Command): void {
  const providers = command(program, 'providers', 'see, use and switch external memory providers').examples(
    'providers status --check',
    'providers activate holographic',
    'providers set mem0 key - < key.txt',
    'providers move "preview server"',
    'providers recall "when is the preview server rebuilt?"',
    'providers spill set --prefetch on --max-chars 8000',
  );
  registerProviderSetup(providers);
  registerProviderMemories(providers);
  registerSpill(providers);
  registerPlugins(program);
}
