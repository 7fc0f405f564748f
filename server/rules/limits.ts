const MIB = 1024 * 1024;

export const MAX_MEMORY_FILE_BYTES = 2 * MIB;
export const MAX_CONFIG_BYTES = 2 * MIB;
export const MAX_REQUEST_BYTES = 8 * MIB;
export const MAX_OPERATIONS = 500;
export const LOCK_TIMEOUT_MS = 5000;
/** Shorter texts occur by chance, and erasing one would damage unrelated history. */
export const MIN_ERASE_CHARS = 4;

export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log(Math.max(bytes, 1)) / Math.log(1024)));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}
