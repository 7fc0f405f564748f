import { createRequire } from 'node:module';
import type Koffi from 'koffi';

const QUERY_LIMITED_INFORMATION = 0x1000;
/** Windows counts tenths of a microsecond, from 1601. */
const CLOCK = { perSecond: 1e7, secondsTo1970: 11_644_473_600 };

let kernel: ReturnType<typeof bind> | undefined;

/** In epoch seconds. Windows soon gives a pid out again, so only this tells a process from a later one. */
export function windowsStartTime(pid: number): number | undefined {
  const { open, readTimes, close } = (kernel ??= bind());
  const handle: unknown = open(QUERY_LIMITED_INFORMATION, 0, pid);
  if (!handle) return undefined;
  const [created, unused] = [Buffer.alloc(8), Buffer.alloc(8)];
  const isRead = readTimes(handle, created, unused, unused, unused) !== 0;
  close(handle);
  return isRead ? Number(created.readBigUInt64LE()) / CLOCK.perSecond - CLOCK.secondsTo1970 : undefined;
}

function bind() {
  // Not imported, so that no other system loads the addon for this.
  const library = (createRequire(import.meta.url)('koffi') as typeof Koffi).load('kernel32.dll');
  return {
    open: library.func('intptr_t __stdcall OpenProcess(uint access, int inherit, uint pid)'),
    readTimes: library.func('int __stdcall GetProcessTimes(intptr_t, void *, void *, void *, void *)'),
    close: library.func('int __stdcall CloseHandle(intptr_t)'),
  };
}
