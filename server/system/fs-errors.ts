import { AppError } from '@/server/rules/errors';

const PLAIN_CAUSES: Record<string, string | undefined> = {
  EISDIR: 'it is a folder, and not a file.',
  ENOTDIR: 'a part of that path is a file, and not a folder.',
  ENOENT: 'it or its folder does not exist.',
  ELOOP: 'its symbolic links lead in a circle.',
  ENAMETOOLONG: 'the name is too long.',
};

export function errnoOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Runs file operations, and turns an operating-system error into one that says what to do. */
export function withFileErrors<T>(path: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    throw explainFileError(error, path);
  }
}

export function explainFileError(error: unknown, path: string): unknown {
  const errno = errnoOf(error);
  if (error instanceof AppError || errno === undefined) return error;
  if (['ENOSPC', 'EDQUOT', 'SQLITE_FULL'].includes(errno)) {
    return new AppError('disk_full', `The disk that holds ${path} is full. Free some space and try again.`, { path });
  }
  if (['EACCES', 'EPERM', 'EROFS'].includes(errno) || errno.startsWith('SQLITE_READONLY')) {
    const message =
      `Permission denied: ${path} or its folder is read-only, or belongs to another user. ` +
      'Make it writable, or run memdesk as the user who runs Hermes.';
    return new AppError('permission_denied', message, { path });
  }
  const reason = error instanceof Error ? error.message : errno;
  const message = `Could not use ${path}: ${PLAIN_CAUSES[errno] ?? reason}`;
  return new AppError('io_error', message, { path, reason, fault: errno });
}

/** For a write that found, at each attempt, that someone else had just saved the file. */
export function keepsChanging(path: string): AppError {
  return new AppError('file_changed', `${path} keeps changing. Close what is writing to it and try again.`, { path });
}
