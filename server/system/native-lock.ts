import koffi from 'koffi';

const LOCK_EX = 2;
const LOCK_NB = 4;

/** Takes an exclusive lock without waiting; false if someone else holds it. Closing the descriptor releases it. */
export const tryLockDescriptor = process.platform === 'win32' ? bindWindows() : bindPosix();

// BSD flock, as Python's `fcntl.flock`. POSIX record locks and lock-file schemes do not exclude it.
function bindPosix(): (descriptor: number) => boolean {
  const flock = koffi.load(null).func('int flock(int fd, int operation)');
  return (descriptor) => {
    if (flock(descriptor, LOCK_EX | LOCK_NB) === 0) return true;
    const errno = koffi.errno();
    if (errno === koffi.os.errno.EAGAIN || errno === koffi.os.errno.EINTR) return false;
    throw Object.assign(new Error(`this file system cannot lock files (errno ${errno})`), { code: 'ENOLCK' });
  };
}

// The first byte, as Python's `msvcrt.locking`.
function bindWindows(): (descriptor: number) => boolean {
  const handleOf = koffi.load(null).func('intptr_t uv_get_osfhandle(int fd)');
  const lockFile = koffi.load('kernel32.dll').func('int __stdcall LockFile(intptr_t, uint, uint, uint, uint)');
  return (descriptor) => lockFile(handleOf(descriptor), 0, 0, 1, 0) !== 0;
}
