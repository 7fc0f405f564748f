import { decodeLeniently } from '@/server/rules/encoding';
import { readChunks } from './input';

const NEWLINE = 0x0a;
const MOST_BYTES_PER_CHAR = 3;

/**
 * The lines of a file of any size, or of standard input for "-", in whatever encoding they were saved.
 * A line over `maxChars` is cut somewhere past that length, so that it can be refused without being held.
 */
export async function* readLines(file: string, maxChars: number): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let size = 0;
  // Not readline, which also breaks at U+2028, a character that JSON may hold.
  for await (const chunk of withoutUtf16(readChunks(file))) {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, newline === -1 ? undefined : newline);
      if (size <= maxChars * MOST_BYTES_PER_CHAR) parts.push(part);
      size += part.length;
      start += part.length + 1;
      if (newline === -1) break;
      yield decodeLeniently(Buffer.concat(parts));
      [parts, size] = [[], 0];
    }
  }
  yield decodeLeniently(Buffer.concat(parts));
}

/** PowerShell writes UTF-16, with its mark. There a newline's byte is also half of many other characters. */
async function* withoutUtf16(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const decoders: Record<string, TextDecoder | undefined> = {
    fffe: new TextDecoder('utf-16le'),
    feff: new TextDecoder('utf-16be'),
  };
  let mark: string | undefined;
  for await (const chunk of chunks) {
    const decoder = decoders[(mark ??= chunk.toString('hex', 0, 2))];
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}
