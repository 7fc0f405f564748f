import type { Command } from '../command';

interface Group {
  /** The top-level commands that it defines. */
  names: string[];
  load: () => Promise<(program: Command) => void>;
}

const GROUPS: Group[] = [
  { names: ['serve'], load: async () => (await import('./serve')).registerServe },
  { names: ['service'], load: async () => (await import('./service')).registerService },
  { names: ['browsers'], load: async () => (await import('./browsers')).registerBrowsers },
  { names: ['notifications'], load: async () => (await import('./notifications')).registerNotifications },
  { names: ['profile'], load: async () => (await import('./profile')).registerProfile },
  { names: ['memory'], load: async () => (await import('./memory/index')).registerMemory },
  { names: ['pending'], load: async () => (await import('./pending/index')).registerPending },
  { names: ['skills', 'soul', 'prompt'], load: async () => (await import('./skills')).registerSkills },
  { names: ['learning'], load: async () => (await import('./learning')).registerLearning },
  { names: ['settings'], load: async () => (await import('./settings')).registerSettings },
  { names: ['sessions'], load: async () => (await import('./sessions/index')).registerSessions },
  { names: ['doctor', 'lost', 'room'], load: async () => (await import('./doctor/index')).registerDoctor },
  { names: ['checkup'], load: async () => (await import('./checkup/index')).registerCheckup },
  { names: ['models'], load: async () => (await import('./models')).registerModels },
  { names: ['providers', 'plugins'], load: async () => (await import('./providers/index')).registerProviders },
  { names: ['mcp', 'agents'], load: async () => (await import('./agents/index')).registerAgents },
  {
    names: ['update', 'rollback', 'restore-points', 'config', 'uninstall'],
    load: async () => (await import('./install/update')).registerUpdate,
  },
];

/**
 * Defines the command that the first argument names, or else all of them. Each imports its services inside
 * its action, so a run loads only what it uses.
 */
export async function registerCommands(program: Command, [first = '']: readonly string[]): Promise<void> {
  const named = GROUPS.filter(({ names }) => names.includes(first));
  for (const { load } of named.length > 0 ? named : GROUPS) (await load())(program);
}
