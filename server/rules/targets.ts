export const TARGETS = ['memory', 'user'] as const;
export type Target = (typeof TARGETS)[number];

export const STORES = {
  memory: { fileName: 'MEMORY.md', defaultLimit: 2200, title: 'MEMORY (your personal notes)' },
  user: { fileName: 'USER.md', defaultLimit: 1375, title: 'USER PROFILE (who the user is)' },
} as const satisfies Record<Target, unknown>;

export function isTarget(value: unknown): value is Target {
  return TARGETS.some((target) => target === value);
}

/** Also knows the names that copies get: "USER (1).md", "USER - 副本.md", and Hermes's "USER.md.bak.1700000000". */
export function targetOfFile(fileName: string): Target | undefined {
  const name = /^(memory|user)(?:[ -]*(?:\(\d+\)|\d|copy|副本))*\.md(?:$|[.~])/.exec(fileName.toLowerCase())?.[1];
  return isTarget(name) ? name : undefined;
}

/** For a message. Without its target, the command would find MEMORY.md fine. */
export function repairCommand(target: Target): string {
  return `"memdesk memory repair${target === 'memory' ? '' : ` --target ${target}`}"`;
}
