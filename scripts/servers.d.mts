export function findServer(name: 'nginx' | 'ntfy'): string | undefined;
