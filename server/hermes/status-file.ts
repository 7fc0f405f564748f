import { decodeLeniently } from '@/server/rules/encoding';
import { orNothing } from '@/server/rules/errors';
import { MAX_CONFIG_BYTES } from '@/server/rules/limits';
import { isRecord, parseJson } from '@/server/rules/text';
import { readBytes } from '@/server/system/read-file';

/** The text of a file that is only a hint. Hermes rewrites these as it runs, so an unreadable one says nothing. */
export function readStatusText(file: string): string | undefined {
  const bytes = orNothing(() => readBytes(file, MAX_CONFIG_BYTES));
  return bytes && decodeLeniently(bytes);
}

export function readStatusJson(file: string): unknown {
  return parseJson(readStatusText(file));
}

export function readStatusRecord(file: string): Record<string, unknown> | undefined {
  const data = readStatusJson(file);
  return isRecord(data) ? data : undefined;
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** YAML makes a number of a version or a name that is all digits. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** Epoch seconds as an ISO time, if they are within the range of dates. */
export function isoFromSeconds(seconds: number | undefined): string | undefined {
  const date = new Date((seconds ?? NaN) * 1000);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}
