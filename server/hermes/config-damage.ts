import { parseDocument, stringify } from 'yaml';
import { isMapping, readYaml, type YamlPath } from './yaml';
import { formatValue, typeOfPlain } from './yaml-scalars';

// Earlier releases of memdesk printed a migrated config afresh, by the yaml library's own idea of YAML 1.1.
// That made "." into .nan, "y" into true and "089" into 89, and rounded long ids.

/** Every scalar, those in lists too. */
export function listScalars(value: unknown, path: YamlPath = []): { path: YamlPath; value: unknown }[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => listScalars(item, [...path, index]));
  if (isMapping(value)) return Object.entries(value).flatMap(([key, item]) => listScalars(item, [...path, key]));
  return [{ path, value }];
}

/** Whether that printing turns `original` into `value`. Both are as `parseConfigExactly` gives them. */
export function isMisprintOf(original: unknown, value: unknown): boolean {
  if (Object.is(original, value)) return false;
  // Hermes quotes the texts that PyYAML would take for something else, and those came through unharmed.
  const isBareText = typeof original === 'string' && /^[\w.+:-]+$/.test(original) && typeOfPlain(original) === 'str';
  const isLongId = typeof original === 'symbol' && typeOfPlain(formatValue(original)) === 'int';
  if (!isBareText && !isLongId) return false;
  const document = parseDocument(isBareText ? original : formatValue(original), { version: '1.1' });
  const misread: unknown = document.errors.length > 0 ? undefined : document.toJS();
  if (!['number', 'boolean'].includes(typeof misread) && !(misread instanceof Date)) return false;
  const printings = [document.toString(), stringify(misread, { version: '1.1' })];
  return printings.some((text) => Object.is(readYaml(text, { exact: true }), value));
}
