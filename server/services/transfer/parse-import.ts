import { dedupe, parseEntries } from '@/server/rules/entries';
import { AppError } from '@/server/rules/errors';
import { checkedEntry } from '@/server/rules/operation';
import { splitAtPaddedSeparators } from '@/server/rules/split';
import { TARGETS, type Target } from '@/server/rules/targets';
import { isRecord, looksLikeJson } from '@/server/rules/text';
import { invalidInput } from '../invalid-input';
import { memoryExport } from './schemas';

export interface ImportedStore {
  target: Target;
  entries: string[];
}

/** Reads one of our exports, or else the text of a memory file. */
export function parseImport(content: string, only?: Target): ImportedStore[] {
  const text = content.replace(/^\ufeff/, '');
  const stores = looksLikeJson(text)
    ? parseExport(text)
    : { [only ?? 'memory']: splitAtPaddedSeparators(parseEntries(text)) };
  const imported = (only ? [only] : TARGETS).flatMap((target) => {
    const entries = stores[target];
    return entries ? [{ target, entries: dedupe(entries.map(checkedEntry).filter(Boolean)) }] : [];
  });
  if (imported.every(({ entries }) => entries.length === 0)) throw invalidImport('it holds no entries');
  return imported;
}

function parseExport(text: string): Partial<Record<Target, string[]>> {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    throw invalidImport('it looks like JSON, but is cut short, malformed or has other text around it');
  }
  if (!isRecord(data) || data.format !== 'memdesk-memory') throw invalidImport('it is JSON, but not a memdesk export');
  if (Number(data.version) > 1) throw invalidImport('a newer memdesk exported it');
  const result = memoryExport.safeParse(data);
  if (!result.success) throw invalidImport(invalidInput(result.error).message);
  return result.data.stores;
}

function invalidImport(cause: string): AppError {
  return new AppError('invalid_import', `Cannot import this file: ${cause}. Nothing was changed.`, { cause });
}
