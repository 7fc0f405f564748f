import path from 'node:path';
import { isRecord } from '@/server/rules/text';
import { isSameProcess } from '@/server/system/process-info';
import type { Profile } from './profiles';
import { asNumber, asText, isoFromSeconds, readStatusRecord } from './status-file';

export interface ActiveSession {
  sessionId: string;
  /** "cli", "tui", "desktop" and so on. */
  surface: string;
  pid: number;
  startedAt?: string;
}

export function activeSessionsFile(profile: Profile): string {
  return path.join(profile.path, 'runtime', 'active_sessions.json');
}

/** The sessions whose process is alive. Older releases leave no trace of one, so none means "none detected". */
export function listActiveSessions(profile: Profile): ActiveSession[] {
  const entries = readStatusRecord(activeSessionsFile(profile))?.entries;
  return (Array.isArray(entries) ? entries : []).filter(isRecord).flatMap((entry) => {
    const sessionId = asText(entry.session_id);
    const pid = asNumber(entry.pid);
    if (sessionId === undefined || pid === undefined) return [];
    if (!isSameProcess({ pid, startedAt: asNumber(entry.process_start_time) })) return [];
    const startedAt = isoFromSeconds(asNumber(entry.started_at));
    return [{ sessionId, surface: asText(entry.surface) ?? 'unknown', pid, startedAt }];
  });
}
