export const TARGETS = ['memory', 'user'] as const;
export type Target = (typeof TARGETS)[number];

export const STORES = {
  memory: { fileName: 'MEMORY.md', defaultLimit: 2200, title: 'MEMORY (your personal notes)' },
  user: { fileName: 'USER.md', defaultLimit: 1375, title: 'USER PROFILE (who the user is)' },
} as const satisfies Record<Target, unknown>;

export function isTarget(value: unknown): value is Target {
  return TARGETS.some((target) => target === value);
}

export function targetOfFile(fileName: string): Target | undefined {
  return TARGETS.find((target) => STORES[target].fileName.toLowerCase() === fileName.toLowerCase());
}
