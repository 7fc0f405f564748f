import fs from 'node:fs';
import path from 'node:path';
import { orNothing } from '@/server/rules/errors';
import type { Profile } from './profiles';
import { asNumber, asText, readStatusRecord } from './status-file';

// What a chat at a terminal leaves in the profile's folder. Times are epoch seconds.

/** The history is never trimmed, and only its end matters. */
const HISTORY_BYTES = 256 * 1024;

export function terminalSessionsFolder(profile: Profile): string {
  return path.join(profile.path, 'terminal-sessions');
}

/** The session that a terminal is in, from 0.20 on. The record outlives its chat, and a device's name is reused. */
export function readTerminalSession(profile: Profile, device: string, since: number): string | undefined {
  const record = readStatusRecord(path.join(terminalSessionsFolder(profile), `tty${device.replace(/[^\w.-]/g, '-')}`));
  return (asNumber(record?.ts) ?? 0) >= since ? asText(record?.session_id) : undefined;
}

/** The first line of each thing typed at the prompt of any of the profile's chats. */
export function readTypedLines(profile: Profile): { line: string; at: number }[] {
  const history = orNothing(() => readEnd(path.join(profile.path, '.hermes_history'))) ?? '';
  return [...history.matchAll(/^# (\S+) (\S+)\n(?:\+\s*\n)*\+(.+)/gm)].map(([, day, time, line = '']) => ({
    line: line.trim(),
    at: Date.parse(`${day}T${time}`) / 1000,
  }));
}

function readEnd(file: string): string {
  const { size } = fs.statSync(file);
  if (size === 0) return '';
  const bytes = Buffer.alloc(Math.min(size, HISTORY_BYTES));
  const descriptor = fs.openSync(file, 'r');
  try {
    return bytes.toString('utf8', 0, fs.readSync(descriptor, bytes, 0, bytes.length, size - bytes.length));
  } finally {
    fs.closeSync(descriptor);
  }
}
