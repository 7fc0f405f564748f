/** A staged write as Hermes stores it, by its path in the home. Ids that count up are also oldest first. */
export function staged(id: string, payload: object, envelope: Record<string, unknown> = {}): Record<string, string> {
  const subsystem = envelope.subsystem === 'skills' ? 'skills' : 'memory';
  const created_at = 1_700_000_000.5 + (Number.parseInt(id.slice(-4), 16) || 0);
  const record = { id, subsystem, summary: '', origin: 'background_review', created_at, payload, ...envelope };
  return { [`pending/${subsystem}/${id}.json`]: JSON.stringify(record, null, 2) };
}

/** The id of the nth record of `queueOf`, from 1. */
export function idOf(number: number): string {
  return number.toString(16).padStart(8, '0');
}

export function queueOf(...payloads: object[]): Record<string, string> {
  return Object.fromEntries(payloads.flatMap((payload, index) => Object.entries(staged(idOf(index + 1), payload))));
}

export const add = (content: string, target = 'memory') => ({ action: 'add', target, content, old_text: null });
export const remove = (old_text: string) => ({ action: 'remove', target: 'memory', content: null, old_text });
export const replace = (old_text: string, content: string) => ({
  action: 'replace',
  target: 'memory',
  content,
  old_text,
});
export const patch = (old_text: string, content: string) => ({ action: 'patch', target: 'memory', content, old_text });
export const batch = (...operations: object[]) => ({ action: 'batch', target: 'memory', operations });
