import type { Command } from 'commander';

export function registerSettings(_program: Command): void {
  return;
}
