import { MAX_OPERATIONS } from '../limits';
import { Refusal } from './refusal';
import { isTarget, type Target } from '../targets';
import { isRecord, truncate } from '../text';

export const ACTIONS = ['add', 'patch', 'replace', 'remove'] as const;
export type Action = (typeof ACTIONS)[number];

export interface Operation {
  action: Action;
  content?: string;
  old_text?: string;
  /** Pins the operation to the entry that equals this text. `old_text` is then not searched for. */
  matched_entry?: string;
}

export interface Payload {
  target: Target;
  operations: Operation[];
  /** Whether it came as `operations`. Hermes words a batch's results differently. */
  batch: boolean;
}

/** Checks a tool payload. Written out, not a schema, because each refusal must tell a model how to correct it. */
export function parsePayload(input: unknown): Payload {
  if (!isRecord(input)) throw invalid('The payload must be a JSON object with "target" and "operations".');
  const { target, operations } = input;
  if (target === undefined || target === null) {
    throw invalid("Missing required target. Set it to 'memory' (the agent's notes) or 'user' (who the user is).");
  }
  if (!isTarget(target)) throw invalid(`Invalid memory target ${quote(target)}. Use 'memory' or 'user'.`);

  const list: unknown = operations ?? [];
  if (!Array.isArray(list)) throw invalid('"operations" must be a list of {action, content, old_text} objects.');
  if (list.length > MAX_OPERATIONS) throw invalid(`A batch takes at most ${MAX_OPERATIONS} operations.`);
  if (list.length === 0) return { target, operations: [parseOperation(input, '')], batch: false };

  const parsed = list.map((item: unknown, index) => {
    const label = `Operation ${index + 1}`;
    if (!isRecord(item)) throw invalid(`${label} must be an object with "action".`);
    if ((item.target ?? target) !== target) {
      throw invalid(`${label} names a different target than '${target}'. Send one call for each target.`);
    }
    return parseOperation(item, `${label}: `);
  });
  return { target, operations: parsed, batch: true };
}

function parseOperation(item: Record<string, unknown>, prefix: string): Operation {
  const action = ACTIONS.find((known) => known === item.action);
  if (!action) {
    const cause = (item.action ?? null) === null ? 'Missing action' : `Unknown action ${quote(item.action)}`;
    throw invalid(`${prefix}${cause}. Use one of: ${ACTIONS.join(', ')}.`);
  }
  const text = (key: string): string | undefined => {
    const value = item[key] ?? undefined;
    if (value === undefined || typeof value === 'string') return value;
    throw invalid(`${prefix}"${key}" must be a string.`);
  };
  return {
    action,
    content: text('content') || text('new_text'),
    old_text: text('old_text'),
    matched_entry: text('matched_entry'),
  };
}

function quote(value: unknown): string {
  return truncate(typeof value === 'string' ? `'${value}'` : JSON.stringify(value), 40);
}

function invalid(message: string): Refusal {
  return new Refusal('invalid_args', message);
}
