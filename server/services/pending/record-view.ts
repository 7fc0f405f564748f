import { MAX_RECORD_BYTES } from '@/server/hermes/pending-queue';
import {
  invalidRecord,
  parseRecord,
  proposedTexts,
  type Proposal,
  type RecordContent,
  type SkillWrite,
  type Subsystem,
} from '@/server/hermes/pending-record';
import { readSkill, type NewSkill, type Skill } from '@/server/hermes/skills';
import { decodeLeniently } from '@/server/rules/encoding';
import { truncate } from '@/server/rules/text';
import type { RecordView } from './schemas';

const RAW_CHARS = 2000;

export type ViewedRecord = RecordContent & { subsystem: Subsystem; bytes?: Uint8Array };

/** With `skills`, an edit or deletion of a skill also shows that skill's present text. */
export function viewRecord(record: ViewedRecord, skills: readonly Skill[] = []): RecordView {
  const { subsystem, proposal, origin, summary, bytes } = record;
  const isOpaque = proposal.kind === 'invalid' || proposal.kind === 'unsupported';
  return {
    subsystem,
    target: record.target ?? null,
    origin,
    summary,
    operations: proposal.kind === 'memory' ? proposal.payload.operations : [],
    skillWrites: proposal.kind === 'skills' ? proposal.writes.map((write) => viewSkillWrite(write, skills)) : [],
    texts: proposedTexts(proposal),
    raw: isOpaque && bytes ? excerpt(bytes, proposal.kind === 'invalid' && proposal.fault === 'encoding') : undefined,
  };
}

/** The record that was kept with a decision. */
export function keptRecord(decision: { subsystem: string; recordId: string; record: Uint8Array | null }): ViewedRecord {
  const subsystem = decision.subsystem as Subsystem;
  const bytes = decision.record;
  if (!bytes) return { ...invalidRecord('unreadable'), subsystem };
  if (bytes.length > MAX_RECORD_BYTES) return { ...invalidRecord('too_large'), subsystem, bytes };
  return { ...parseRecord(bytes, subsystem, decision.recordId), subsystem, bytes };
}

/** The skill of a record that is one `create`. */
export function skillToCreate(proposal: Proposal): NewSkill | undefined {
  const [write, ...others] = proposal.kind === 'skills' ? proposal.writes : [];
  if (write?.action !== 'create' || others.length > 0) return undefined;
  return { name: write.name, category: write.category, content: write.content ?? '' };
}

function viewSkillWrite(write: SkillWrite, skills: readonly Skill[]): RecordView['skillWrites'][number] {
  const { action, name, category, filePath, content, oldText } = write;
  const present = action === 'edit' || action === 'delete' ? skills.find((skill) => skill.name === name) : undefined;
  return { action, name, category, filePath, before: present ? readSkill(present)?.content : oldText, after: content };
}

function excerpt(bytes: Uint8Array, isForeign: boolean): string {
  const text = isForeign ? decodeLeniently(bytes) : new TextDecoder().decode(bytes.subarray(0, RAW_CHARS * 4 + 4));
  return truncate(text, RAW_CHARS);
}
