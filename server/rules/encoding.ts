import type { Encoding } from './encoding-names';
import { orNothing } from './errors';
import { loadDetector } from './load-detector.cjs';

/** The detector's names for the encodings that it chooses from, and ours. */
const DETECTED: Record<string, Encoding> = {
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  gb18030: 'gb18030',
  cp1252: 'windows-1252',
  cp932: 'shift_jis',
  big5hkscs: 'big5',
  cp949: 'euc-kr',
};
const CONFIDENT = 0.2;

/** The text with any byte-order mark still on it, or undefined if the bytes are not UTF-8 text. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  // UTF-16 with no mark is often valid UTF-8, but only by way of NULs.
  return bytes.includes(0) && detect(bytes).encoding.startsWith('utf-16') ? undefined : decodeStrictly(bytes);
}

/** A best guess for bytes that are not UTF-8. 'utf-8' itself means a file of Hermes's with a few damaged bytes. */
export function guessEncoding(bytes: Uint8Array): Encoding {
  const { encoding, confidence } = detect(bytes);
  if (encoding.startsWith('utf-16')) return encoding;
  const foreignLines = splitLines(bytes).filter((line) => decodeStrictly(line) === undefined);
  const lossy = foreignLines.map((line) => new TextDecoder().decode(line)).join('');
  if ((lossy.match(/[\u0800-\ufffc]/g)?.length ?? 0) >= lossy.split('\ufffd').length) return 'utf-8';
  // English notes with one Chinese name, or only a GBK separator, give the detector too little to go by.
  const rest = foreignLines.map((line) => new TextDecoder('latin1').decode(line).replace(/[¡-÷][¡-þ]/g, ''));
  return confidence < CONFIDENT && !/[^\0-\x7f]/.test(rest.join('')) ? 'gb18030' : encoding;
}

function detect(bytes: Uint8Array): { encoding: Encoding; confidence: number } {
  const options = { includeEncodings: [...Object.keys(DETECTED), 'utf-16'], compatNames: false };
  const { encoding, confidence } = loadDetector().detect(bytes, options);
  const name = encoding === 'utf-16' ? (bytes[0] === 0xff ? 'utf-16-le' : 'utf-16-be') : encoding;
  return { encoding: DETECTED[name ?? ''] ?? 'windows-1252', confidence };
}

/** Decodes for a conversion. Where an editor appended to a UTF-8 file, the lines that are UTF-8 stay so. */
export function decodeAs(bytes: Uint8Array, encoding: Encoding): string {
  const decoder = new TextDecoder(encoding);
  if (encoding.startsWith('utf-')) return decoder.decode(bytes);
  // Unless it streams, Node 20 reads Windows-1252 as Latin-1, and so loses curly quotes, dashes and the euro sign.
  const decode = (part: Uint8Array) => decoder.decode(part, { stream: true }) + decoder.decode();
  const lines = splitLines(bytes).map((line) => ({ line, utf8: decodeStrictly(line) }));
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

function decodeStrictly(bytes: Uint8Array): string | undefined {
  return orNothing(() => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes));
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
