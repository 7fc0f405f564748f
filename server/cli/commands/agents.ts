import type { Command } from 'commander';

export function registerAgents(_program: Command): void {
  return;
}
