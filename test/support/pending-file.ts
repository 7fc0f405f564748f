import { STARTED_AT } from './state-db';

export function pendingFile(id: string, payload: object, createdAt = STARTED_AT) {
  const record = { id, subsystem: 'memory', origin: 'foreground', summary: '', created_at: createdAt, payload };
  return { [`pending/memory/${id}.json`]: JSON.stringify(record) };
}
