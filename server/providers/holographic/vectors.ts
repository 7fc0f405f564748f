// The plugin's vectors: lists of angles, made from SHA-256, so that any program can arrive at the same ones.
import { createHash } from 'node:crypto';
import { SPACE } from '@/server/rules/text';

const TURN = 2 * Math.PI;
const ANGLES_PER_HASH = 16;
/** Hermes waits while we write, and a blend of more words than this is noise anyway. */
const MAX_WORDS = 2000;
const PUNCTUATION = `[.,!?;:"'()[\\]{}]`;
const EDGES = new RegExp(`^${PUNCTUATION}+|(?<!${PUNCTUATION})${PUNCTUATION}+$`, 'g');
/** Later plugins write this, then 32-bit floats. Every version reads plain 64-bit floats, so those are what we write. */
const COMPACT_MARK = 'HRR1';

/** A fact's words in the role of content, and each of its entities in the role of entity. */
export function factVector(content: string, entities: readonly string[], dim: number): Float64Array {
  const words = content
    .toLowerCase()
    .split(new RegExp(SPACE))
    .map((word) => word.replace(EDGES, ''))
    .filter(Boolean)
    .slice(0, MAX_WORDS);
  const text = words.length > 0 ? blend(atoms(words, dim), dim) : atom('__hrr_empty__', dim);
  const asEntity = atom('__hrr_role_entity__', dim);
  const named = entities.map((name) => rotate(atom(name.toLowerCase(), dim), asEntity));
  return blend([rotate(text, atom('__hrr_role_content__', dim)), ...named], dim);
}

/** The mean direction at each position. */
export function blend(vectors: Iterable<Float64Array>, dim: number): Float64Array {
  const [sines, cosines] = [new Float64Array(dim), new Float64Array(dim)];
  for (const vector of vectors) {
    vector.forEach((angle, index) => {
      sines[index] = (sines[index] ?? 0) + Math.sin(angle);
      cosines[index] = (cosines[index] ?? 0) + Math.cos(angle);
    });
  }
  return sines.map((sine, index) => (Math.atan2(sine, cosines[index] ?? 0) + TURN) % TURN);
}

export function toBlob(vector: Float64Array): Buffer {
  return Buffer.from(vector.buffer);
}

/** Undefined for a blob of another dimension. */
export function fromBlob(blob: Buffer, dim: number): Float64Array | undefined {
  const read = (angleAt: (index: number) => number) => new Float64Array(dim).map((_, index) => angleAt(index));
  if (blob.length === dim * 8) return read((index) => blob.readDoubleLE(index * 8));
  const mark = COMPACT_MARK.length;
  const isCompact = blob.length === mark + dim * 4 && blob.toString('latin1', 0, mark) === COMPACT_MARK;
  return isCompact ? read((index) => blob.readFloatLE(mark + index * 4)) : undefined;
}

function* atoms(words: readonly string[], dim: number): Iterable<Float64Array> {
  for (const word of words) yield atom(word, dim);
}

function atom(word: string, dim: number): Float64Array {
  const hashes = Array.from({ length: Math.ceil(dim / ANGLES_PER_HASH) }, (_, block) =>
    createHash('sha256').update(`${word}:${block}`).digest(),
  );
  const bytes = Buffer.concat(hashes);
  return new Float64Array(dim).map((_, index) => bytes.readUInt16LE(index * 2) * (TURN / 65_536));
}

function rotate(vector: Float64Array, by: Float64Array): Float64Array {
  return vector.map((angle, index) => (angle + (by[index] ?? 0)) % TURN);
}
