import type { Command } from 'commander';

export function registerProviders(_program: Command): void {
  return;
}
