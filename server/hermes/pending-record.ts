import { decodeLeniently, decodeUtf8 } from '@/server/rules/encoding';
import { ACTIONS, parsePayload, type Payload } from '@/server/rules/memory/payload';
import { isTarget, type Target } from '@/server/rules/targets';
import { asList, isRecord, parseJson, truncate } from '@/server/rules/text';

export const SUBSYSTEMS = ['memory', 'skills'] as const;
export type Subsystem = (typeof SUBSYSTEMS)[number];

export const RECORD_ID = /^[0-9a-f]{8}$/;
export const SKILL_ACTIONS = ['create', 'edit', 'patch', 'delete', 'write_file', 'remove_file'] as const;

export interface SkillWrite {
  action: (typeof SKILL_ACTIONS)[number];
  name: string;
  category?: string;
  filePath?: string;
  /** The new SKILL.md, the new file, or a patch's new text. */
  content?: string;
  /** What a patch replaces. */
  oldText?: string;
  replaceAll?: boolean;
  /** The skill that a deleted one was merged into. */
  absorbedInto?: string;
}

export type InvalidCause = 'not_json' | 'too_large' | 'not_a_file' | 'unreadable' | 'envelope' | 'payload';
/** What is wrong with a record that is `not_json`, or with its `envelope`. */
export type Fault =
  'empty' | 'encoding' | 'cut_off' | 'syntax' | 'no_payload' | 'file_name' | 'id' | 'subsystem' | 'time';

export type Proposal =
  | { kind: 'memory'; payload: Payload }
  | { kind: 'skills'; writes: SkillWrite[] }
  | { kind: 'unsupported' }
  | { kind: 'invalid'; cause: InvalidCause; fault?: Fault };

/** What a record's bytes say. Parsing never throws: a bad record must not hide the others. */
export interface RecordContent {
  proposal: Proposal;
  origin: string;
  summary: string;
  target?: Target;
  /** Milliseconds since the epoch. */
  createdAt?: number;
}

const MEMORY_KEYS = ['action', 'target', 'content', 'new_text', 'old_text', 'matched_entry', 'operations'];
const SKILL_TEXT_KEYS = ['content', 'category', 'file_path', 'file_content', 'old_string', 'new_string'];
const LAST_SECOND_OF_9999 = 253_402_300_799;

export function invalidRecord(cause: InvalidCause, fault?: Fault): RecordContent {
  return { proposal: { kind: 'invalid', cause, fault }, origin: 'unknown', summary: '' };
}

export function parseRecord(bytes: Uint8Array, subsystem: Subsystem, id: string): RecordContent {
  const envelope = parseJson(decodeUtf8(bytes)?.replace(/^\ufeff/, ''));
  if (envelope === undefined) return invalidRecord('not_json', findJsonFault(bytes));
  if (!isRecord(envelope) || !isRecord(envelope.payload)) return invalidRecord('envelope', 'no_payload');
  const { payload, created_at: seconds } = envelope;
  const isDated = typeof seconds === 'number' && seconds > 0 && seconds <= LAST_SECOND_OF_9999;
  const fault = findNameFault(envelope, subsystem, id) ?? (isDated ? undefined : 'time');

  let proposal = subsystem === 'memory' ? memoryProposal(payload) : skillProposal(payload);
  if (envelope.provider || envelope.tool) proposal = { kind: 'unsupported' };
  if (fault && proposal.kind !== 'unsupported') proposal = { kind: 'invalid', cause: 'envelope', fault };
  const target = proposal.kind === 'memory' ? proposal.payload.target : payload.target;
  return {
    proposal,
    origin: truncate(textOf(envelope.origin) || 'unknown', 80),
    summary: truncate(textOf(envelope.summary) ?? '', 400),
    target: isTarget(target) ? target : undefined,
    createdAt: isDated ? seconds * 1000 : undefined,
  };
}

/** The texts that a proposal would save. */
export function proposedTexts(proposal: Proposal): string[] {
  if (proposal.kind === 'skills') return proposal.writes.flatMap(({ content }) => content ?? []);
  if (proposal.kind !== 'memory') return [];
  return proposal.payload.operations.flatMap(({ action, content }) => (action !== 'remove' && content ? content : []));
}

function findJsonFault(bytes: Uint8Array): Fault {
  const text = decodeLeniently(bytes).trim();
  if (text === '') return 'empty';
  if (parseJson(text) !== undefined) return 'encoding';
  return text.startsWith('{') && !text.endsWith('}') ? 'cut_off' : 'syntax';
}

function findNameFault(envelope: Record<string, unknown>, subsystem: Subsystem, id: string): Fault | undefined {
  if (!RECORD_ID.test(id)) return 'file_name';
  if (envelope.id !== id) return 'id';
  return envelope.subsystem === subsystem ? undefined : 'subsystem';
}

/** Memory providers stage their own writes in the same folder, so any key that Hermes does not use marks one. */
function memoryProposal(payload: Record<string, unknown>): Proposal {
  const target = payload.target ?? 'memory';
  const isBatch = payload.action === 'batch';
  const hasForeignKey = Object.entries(payload).some(([key, value]) => value !== null && !MEMORY_KEYS.includes(key));
  if (hasForeignKey || !isTarget(target) || !(isBatch || ACTIONS.some((action) => action === payload.action))) {
    return { kind: 'unsupported' };
  }
  try {
    const input = isBatch ? { target, operations: payload.operations } : { ...payload, target, operations: undefined };
    return { kind: 'memory', payload: parsePayload(input) };
  } catch {
    return { kind: 'invalid', cause: 'payload' };
  }
}

function skillProposal(payload: Record<string, unknown>): Proposal {
  const items = payload.action === 'batch' ? asList(payload.operations) : [payload];
  if (items.length === 0) return { kind: 'invalid', cause: 'payload' };
  const writes: SkillWrite[] = [];
  for (const item of items) {
    if (!isRecord(item)) return { kind: 'invalid', cause: 'payload' };
    const action = SKILL_ACTIONS.find((known) => known === item.action);
    if (!action) return { kind: 'unsupported' };
    const name = item.name ?? payload.name;
    const isMistyped = SKILL_TEXT_KEYS.some((key) => item[key] && typeof item[key] !== 'string');
    if (typeof name !== 'string' || isMistyped) return { kind: 'invalid', cause: 'payload' };
    // Later releases spell a rewrite as a patch that has only `content`.
    const isRewrite = action === 'patch' && item.content && !item.old_string && typeof item.new_string !== 'string';
    writes.push(readSkillWrite(isRewrite ? 'edit' : action, name, item));
  }
  return { kind: 'skills', writes };
}

/** Models often fill in the fields of other actions too, which Hermes ignores. */
function readSkillWrite(action: SkillWrite['action'], name: string, item: Record<string, unknown>): SkillWrite {
  const filePath = textOf(item.file_path) || undefined;
  switch (action) {
    case 'create':
      return { action, name, category: textOf(item.category) || undefined, content: textOf(item.content) };
    case 'edit':
      return { action, name, content: textOf(item.content) };
    case 'patch': {
      const [oldText, content] = [textOf(item.old_string), textOf(item.new_string)];
      return { action, name, filePath, oldText, content, replaceAll: Boolean(item.replace_all) };
    }
    case 'delete':
      return { action, name, absorbedInto: textOf(item.absorbed_into)?.trim() };
    case 'write_file':
      return { action, name, filePath, content: textOf(item.file_content) };
    case 'remove_file':
      return { action, name, filePath };
  }
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
