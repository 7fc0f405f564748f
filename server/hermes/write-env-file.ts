import { isDeepStrictEqual } from 'node:util';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { readBytes } from '@/server/system/read-file';
import { writeFileAtomic } from '@/server/system/write-file';
import { invalidConfig } from './config';
import { parseEnvText } from './env-file';

const BYTE_ORDER_MARK = /^(\ufeff|\xef\xbb\xbf)/;

/** Sets one variable in a .env file and keeps every other byte. The value must hold no quote or line break. */
export function writeEnvValue(file: string, name: string, value: string): void {
  const bytes = readBytes(file, MAX_CONFIG_BYTES) ?? Buffer.alloc(0);
  // Latin-1 maps bytes to characters one to one, so comments in any encoding survive. PowerShell writes UTF-16.
  const codec = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'latin1';
  const stored = bytes.toString(codec);
  const mark = BYTE_ORDER_MARK.exec(stored)?.[0] ?? '';
  const before = stored.slice(mark.length);
  const encoded = codec === 'latin1' ? Buffer.from(value).toString('latin1') : value;
  const after = assign(before, name, encoded);
  if (before.includes('\0') || !isDeepStrictEqual(parseEnvText(after), { ...parseEnvText(before), [name]: encoded })) {
    throw invalidConfig(file, `${name} cannot be set without changing something else`);
  }
  writeFileAtomic(file, Buffer.from(mark + after, codec));
}

function assign(text: string, name: string, value: string): string {
  const assignment = `${name}=${/^[\w.:/@+=-]*$/.test(value) ? value : `'${value.replaceAll('\\', '\\\\')}'`}`;
  const line = new RegExp(`^([ \\t]*(?:export[ \\t]+)?)${name}[ \\t]*=[^\\r\\n]*`, 'gm');
  if (text.search(line) >= 0) return text.replace(line, (_line, prefix: string) => prefix + assignment);
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  return `${text}${text === '' || text.endsWith('\n') ? '' : newline}${assignment}${newline}`;
}
