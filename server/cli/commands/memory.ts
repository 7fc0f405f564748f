import type { Command } from 'commander';
import { examples } from '../help';
import { registerMemoryEdits } from './memory-edit';
import { registerMemoryHistory } from './memory-history';
import { registerMemoryList } from './memory-list';
import { registerOrigins } from './memory-origins';
import { registerMemoryTransfers } from './memory-transfer';

export function registerMemory(program: Command): void {
  const memory = program
    .command('memory')
    .description('read and edit MEMORY.md and USER.md')
    .addHelpText(
      'after',
      examples([
        'memdesk memory list --target user',
        'memdesk memory add "Backups run at 02:00."',
        'memdesk memory patch "02:00" "03:30"',
        'memdesk memory undo',
      ]),
    );
  registerMemoryList(memory);
  registerMemoryEdits(memory);
  registerMemoryHistory(memory);
  registerMemoryTransfers(memory);
  registerOrigins(memory);
}
