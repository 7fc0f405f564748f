import { parseJson } from './sessions/decode';
import { isRecord } from './text';

/** Beyond this, a value is not a tool's arguments or result, and walking it could exhaust the stack. */
const MAX_DEPTH = 64;

/**
 * Rewrites a text, and if it is JSON, the strings inside it, where escapes would hide a match. Tool calls nest
 * JSON in JSON. A text in which nothing changes keeps its bytes.
 */
export function rewriteThroughJson(text: string, rewrite: (text: string) => string, depth = 0): string {
  const parsed = depth < MAX_DEPTH && /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (parsed === undefined) return rewrite(text);
  const rewritten = rewriteValue(parsed, rewrite, depth);
  return rewrite(rewritten === parsed ? text : JSON.stringify(rewritten));
}

/** Gives back the very same value when nothing in it changed. */
function rewriteValue(value: unknown, rewrite: (text: string) => string, depth: number): unknown {
  if (typeof value === 'string') return rewriteThroughJson(value, rewrite, depth + 1);
  if (depth >= MAX_DEPTH || !(isRecord(value) || Array.isArray(value))) return value;
  const before: [string, unknown][] = Object.entries(value);
  const after = before.map(([key, item]) => [key, rewriteValue(item, rewrite, depth + 1)] as const);
  if (after.every(([, item], index) => item === before[index]?.[1])) return value;
  return Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after);
}
