export const ENCODINGS = [
  'utf-16le',
  'utf-16be',
  'gb18030',
  'big5',
  'shift_jis',
  'euc-kr',
  'windows-1252',
  'utf-8',
] as const;
export type Encoding = (typeof ENCODINGS)[number];

export function encodingName(encoding: Encoding): string {
  return encoding === 'gb18030' ? 'GBK' : encoding.toUpperCase().replace(/^(UTF-16)(..)$/, '$1 $2');
}

/** For a file that is known not to be valid UTF-8. */
export function encodingLabel(encoding: Encoding): string {
  return encoding === 'utf-8' ? 'damaged UTF-8' : encodingName(encoding);
}
