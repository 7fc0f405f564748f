import { asList, asRecord, isRecord, parseJson } from '../text';

export const MEMORY_TOOL = 'memory';
/** `unknown` means that the tool's own answer was not stored, so the write may or may not have happened. */
export const MEMORY_OUTCOMES = ['saved', 'staged', 'refused', 'declined', 'unknown'] as const;

export const OUTCOME_WORDS: Record<MemoryCall['outcome'], string> = {
  saved: 'saved',
  staged: 'staged',
  refused: 'refused',
  declined: 'declined, or the prompt timed out',
  unknown: 'no result was recorded',
};

/** Hermes says this too when nobody answers its approval prompt. */
const DENIED = 'Memory write denied by user';

export interface MemoryCall {
  outcome: (typeof MEMORY_OUTCOMES)[number];
  target: string;
  operations: { action: string; content?: string; oldText?: string }[];
  error?: string;
  pendingId?: string;
}

/** Lenient, unlike the tool itself: a call that was refused as malformed still shows what the model meant. */
export function readMemoryCall(argumentsText: string, resultText?: string): MemoryCall {
  const parsed = parseJson(argumentsText);
  const payload = isRecord(parsed) ? parsed : { content: argumentsText };
  const list = asList(parseJson(payload.operations));
  const items = list.length > 0 ? list.filter(isRecord) : [payload];
  const operations = items.map((item) => ({
    action: textOf(item.action) ?? 'unknown',
    content: textOf(item.content) ?? textOf(item.new_text),
    oldText: textOf(item.old_text),
  }));
  return { target: textOf(payload.target) ?? 'memory', operations, ...readOutcome(resultText) };
}

export function memoryCallText({ operations }: Pick<MemoryCall, 'operations'>): string {
  return operations.flatMap(({ content, oldText }) => [content, oldText].filter(Boolean)).join('\n');
}

function readOutcome(resultText = ''): Pick<MemoryCall, 'outcome' | 'error' | 'pendingId'> {
  // Hermes may append a warning of its own after the JSON.
  const result = asRecord(parseJson(resultText) ?? parseJson(resultText.split('\n')[0]));
  if (result.success === true) {
    return result.staged === true ? { outcome: 'staged', pendingId: textOf(result.pending_id) } : { outcome: 'saved' };
  }
  const error = textOf(result.error);
  if (error?.startsWith(DENIED)) return { outcome: 'declined' };
  // An interrupted call gets this from Hermes, in place of the tool's answer.
  if (result.status === 'cancelled') return { outcome: 'unknown' };
  if (result.success === false || result.error) return { outcome: 'refused', error };
  return { outcome: 'unknown' };
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
