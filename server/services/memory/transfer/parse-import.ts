import { AppError } from '@/server/rules/errors';
import { cleanEntry, dedupe, parseEntries } from '@/server/rules/memory/entries';
import { checkedEntry } from '@/server/rules/memory/operation';
import { splitAtEverySeparator } from '@/server/rules/memory/split';
import { TARGETS, type Target } from '@/server/rules/targets';
import { isRecord, looksLikeJson, parseJson } from '@/server/rules/text';
import { invalidInput } from '../../invalid-input';
import { memoryExport } from './schemas';

export interface ImportedStore {
  target: Target;
  entries: string[];
}

const CAUSES = {
  empty: 'it holds no entries',
  binary: 'it is not plain text',
  malformed: 'it looks like JSON, but is cut short, malformed or has other text around it',
  foreign: 'it is JSON, but not a memdesk export',
  field: 'one of its fields is wrong',
  newer: 'a newer memdesk exported it',
};

/** Reads one of our exports, or else the text of a memory file. */
export function parseImport(content: string, only?: Target, textTarget: Target = 'memory'): ImportedStore[] {
  const text = content.replace(/^\ufeff/, '');
  if (text.includes('\0') || /^(%PDF-|\{\\rtf)/.test(text)) throw invalidImport('binary');
  const stores = looksLikeJson(text)
    ? parseExport(text)
    : { [only ?? textTarget]: parseEntries(text).flatMap(splitAtEverySeparator) };
  const imported = (only ? [only] : TARGETS).flatMap((target) => {
    const entries = stores[target]?.map((entry) => checkedEntry(trimSeparators(entry)));
    return entries ? [{ target, entries: dedupe(entries.filter(Boolean)) }] : [];
  });
  if (imported.every(({ entries }) => entries.length === 0)) throw invalidImport('empty');
  return imported;
}

/** Deleting an entry in an editor often leaves its § line, which Hermes reads, and we export, as part of a neighbour. */
export function trimSeparators(entry: string): string {
  const lines = cleanEntry(entry).split('\n');
  const isText = (line: string) => !['', '§'].includes(cleanEntry(line));
  return cleanEntry(lines.slice(lines.findIndex(isText), lines.findLastIndex(isText) + 1).join('\n'));
}

function parseExport(text: string): Partial<Record<Target, string[]>> {
  const data = parseJson(text);
  if (data === undefined) throw invalidImport('malformed');
  if (!isRecord(data) || data.format !== 'memdesk-memory') throw invalidImport('foreign');
  if (typeof data.version === 'number' && data.version > 1) throw invalidImport('newer');
  // When and where it was exported changes nothing, so neither can stop an import.
  const result = memoryExport.pick({ version: true, stores: true }).safeParse(data);
  if (!result.success) throw invalidImport('field', invalidInput(result.error).message);
  return result.data.stores;
}

function invalidImport(kind: keyof typeof CAUSES, cause = CAUSES[kind]): AppError {
  return new AppError('invalid_import', `Cannot import this file: ${cause}. Nothing was changed.`, { kind, cause });
}
