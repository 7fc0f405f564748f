import type { Encoding } from './encoding-names';
import { loadDetector } from './load-detector.cjs';

/** The detector's names for the encodings that it chooses from, and ours. */
const LEGACY: Record<string, Encoding> = {
  gb18030: 'gb18030',
  cp1252: 'windows-1252',
  cp932: 'shift_jis',
  big5hkscs: 'big5',
  cp949: 'euc-kr',
};

/** The text with any byte-order mark still on it, or undefined if the bytes are not UTF-8 text. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  // UTF-16 with no mark is often valid UTF-8, but only by way of NULs.
  return guessUtf16(bytes) ? undefined : decodeStrictly(bytes, 'utf-8');
}

/** A best guess for bytes that are not UTF-8. 'utf-8' itself means UTF-8 with a few damaged bytes. */
export function guessEncoding(bytes: Uint8Array): Encoding {
  const utf16 = guessUtf16(bytes);
  if (utf16) return utf16;
  const foreignLines = splitLines(bytes).filter((line) => decodeStrictly(line, 'utf-8') === undefined);
  const lossy = foreignLines.map((line) => new TextDecoder().decode(line)).join('');
  const damaged = lossy.split('\ufffd').length - 1;
  if ((lossy.match(/[\u0800-\ufffc]/g)?.length ?? 0) > damaged) return 'utf-8';
  // Each encoding spells Hermes's separator differently, and in English notes it is the only evidence.
  const shortLines = foreignLines.filter((line) => line.length <= 4);
  const bySeparator = Object.values(LEGACY).find((encoding) =>
    shortLines.some((line) => decodeStrictly(line, encoding)?.trim() === '§'),
  );
  return bySeparator ?? detect(foreignLines.slice(0, 100));
}

function detect(lines: Uint8Array[]): Encoding {
  // Given the ASCII too, the detector takes a Chinese name in an English sentence for Windows-1252.
  const nearForeign = (_byte: number, at: number, line: Uint8Array) =>
    [at - 2, at - 1, at, at + 1].some((index) => (line[index] ?? 0) > 0x7f);
  const sample = Uint8Array.from(lines.flatMap((line) => [...line.filter(nearForeign)]));
  // A few characters of GBK are just as plausible as Big5 or Korean.
  const excludeEncodings = sample.length < 16 ? ['big5hkscs', 'cp949'] : undefined;
  const options = { includeEncodings: Object.keys(LEGACY), excludeEncodings, compatNames: false };
  return LEGACY[loadDetector().detect(sample, options).encoding ?? ''] ?? 'windows-1252';
}

/** Decodes for a conversion. Where an editor appended to a UTF-8 file, the lines that are UTF-8 stay so. */
export function decodeAs(bytes: Uint8Array, encoding: Encoding): string {
  const decoder = new TextDecoder(encoding);
  if (encoding.startsWith('utf-')) return decoder.decode(bytes);
  // Unless it streams, Node 20 reads Windows-1252 as Latin-1, and so loses curly quotes, dashes and the euro sign.
  const decode = (part: Uint8Array) => decoder.decode(part, { stream: true }) + decoder.decode();
  const lines = splitLines(bytes).map((line) => ({ line, utf8: decodeStrictly(line, 'utf-8') }));
  const beganAsUtf8 = lines.some(({ utf8 }) => utf8?.trim() === '§');
  return beganAsUtf8 ? lines.map(({ line, utf8 }) => utf8 ?? decode(line)).join('') : decode(bytes);
}

/** The text with no byte-order mark, in the encoding given or else the likeliest. */
export function decodeText(bytes: Uint8Array, chosen?: Encoding): { text: string; encoding: Encoding } {
  const utf8 = chosen ? undefined : decodeUtf8(bytes);
  const encoding = chosen ?? (utf8 === undefined ? guessEncoding(bytes) : 'utf-8');
  return { text: (utf8 ?? decodeAs(bytes, encoding)).replace(/^\ufeff/, ''), encoding };
}

/** For files that we only read, where nobody can be asked. */
export function decodeLeniently(bytes: Uint8Array): string {
  return decodeText(bytes).text;
}

function guessUtf16(bytes: Uint8Array): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  let even = 0;
  let odd = 0;
  for (let index = bytes.indexOf(0); index >= 0; index = bytes.indexOf(0, index + 1)) {
    if (index % 2 === 0) even++;
    else odd++;
  }
  if (even + odd < Math.max(2, bytes.length / 50)) return undefined;
  return odd >= even ? 'utf-16le' : 'utf-16be';
}

function decodeStrictly(bytes: Uint8Array, encoding: Encoding): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function splitLines(bytes: Uint8Array): Uint8Array[] {
  const lines: Uint8Array[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(0x0a, start) + 1 || bytes.length;
    lines.push(bytes.subarray(start, end));
    start = end;
  }
  return lines;
}
