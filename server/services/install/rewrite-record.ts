import type { Rewrite } from '@/server/rules/rewrite-text';
import { isRecord } from '@/server/rules/text';
import type { RunRecord } from './runs';

/** The fields that quote a program's output or a file. The others hold our own ids and words, which must stay whole. */
const QUOTING_FIELDS = ['log', 'text', 'message', 'reason', 'cause', 'files'];

export function rewriteRecord(record: RunRecord, rewrite: Rewrite): RunRecord {
  return visit(record, '', rewrite) as RunRecord;
}

function visit(value: unknown, field: string, rewrite: Rewrite): unknown {
  if (typeof value === 'string') return QUOTING_FIELDS.includes(field) ? rewrite(value) : value;
  if (Array.isArray(value)) return value.map((item) => visit(item, field, rewrite));
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, key, rewrite)]))
    : value;
}
