import type { Command } from 'commander';

export function registerSessions(_program: Command): void {
  return;
}
