import type { Command } from 'commander';
import { examples } from '../../help';
import { registerErase } from '../erase';
import { registerMemoryEdits } from './edit';
import { registerMemoryHistory } from './history';
import { registerMemoryList } from './list';
import { registerOrigins } from './origins';
import { registerMemoryTransfers } from './transfer';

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
  registerErase(memory);
  registerMemoryTransfers(memory);
  registerOrigins(memory);
}
