import { SEARCH_ROLES } from '@/server/rules/sessions/passages';
import { IndexDamage } from './files';

export const DOCUMENT_ROLES = [...SEARCH_ROLES, 'title'] as const;
export type DocumentRole = (typeof DOCUMENT_ROLES)[number];

/** A term that no text can give, carried by each `memory` call so that all of them can be listed. */
export const MEMORY_CALL_TERM = '§memory';

/** What ranking needs to know of one indexed passage. A session's documents are packed into one cell. */
export interface IndexedDocument {
  /** The row in `terms`. Never reused. */
  id: number;
  messageId: number;
  /** The text's CRC-32. */
  checksum: number;
  /** Whole Unix seconds, and 0 for unknown. */
  time: number;
  /** In words and CJK characters. */
  length: number;
  /** A place in DOCUMENT_ROLES. */
  role: number;
}

const RECORD_BYTES = 23;
const MAX_LENGTH = 0xffff;

export function packDocuments(documents: readonly IndexedDocument[]): Buffer {
  const packed = Buffer.alloc(documents.length * RECORD_BYTES);
  documents.forEach((document, index) => {
    const at = index * RECORD_BYTES;
    packed.writeUInt32LE(document.id, at);
    packed.writeDoubleLE(document.messageId, at + 4);
    packed.writeUInt32LE(document.checksum, at + 12);
    packed.writeUInt32LE(document.time, at + 16);
    packed.writeUInt16LE(Math.min(document.length, MAX_LENGTH), at + 20);
    packed.writeUInt8(document.role, at + 22);
  });
  return packed;
}

export function unpackDocuments(packed: Buffer | null | undefined): IndexedDocument[] {
  const documents: IndexedDocument[] = [];
  visitDocuments(packed, (document) => documents.push({ ...document }));
  return documents;
}

/** Passes one object again and again, since a million would cost more to collect than to read. */
export function visitDocuments(packed: Buffer | null | undefined, visit: (document: IndexedDocument) => void): void {
  if (!packed) return;
  if (!Buffer.isBuffer(packed) || packed.length % RECORD_BYTES !== 0) throw new IndexDamage('A record is cut short.');
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  const document: IndexedDocument = { id: 0, messageId: 0, checksum: 0, time: 0, length: 0, role: 0 };
  for (let at = 0; at < packed.length; at += RECORD_BYTES) {
    document.id = view.getUint32(at, true);
    document.messageId = view.getFloat64(at + 4, true);
    document.checksum = view.getUint32(at + 12, true);
    document.time = view.getUint32(at + 16, true);
    document.length = view.getUint16(at + 20, true);
    document.role = view.getUint8(at + 22);
    visit(document);
  }
}
