import { isRecord } from '@/server/rules/text';

// Hermes reads YAML with PyYAML, whose idea of a number, a flag or a date is not that of any YAML version.

const TYPES = Object.entries({
  null: /^(~|null|Null|NULL|)$/,
  bool: /^([Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|[Ff]alse|FALSE|[Oo]n|ON|[Oo]ff|OFF)$/,
  int: /^[-+]?(0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*)$/,
  float:
    /^(([-+]?\d[\d_]*\.|\.\d)[\d_]*([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/,
  timestamp: /^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$/,
  merge: /^<<$/,
  value: /^=$/,
});
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt]|[ \t]+)(\d\d?)(:\d\d:\d\d)(?:\.(\d*))?(?:[ \t]*(?:(Z)|([-+])(\d\d?)(?::(\d\d))?))?)?$/;
const PLAIN = /^[A-Za-z_/][\w./-]*$/;
/** Text to PyYAML, but a flag or a number to other readers of the same file. */
const DOUBTFUL = /^(y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i;

/** The type that PyYAML gives a scalar which has neither quotes nor a tag. */
export function typeOfPlain(text: string): string {
  return TYPES.find(([, pattern]) => pattern.test(text))?.[0] ?? 'str';
}

/**
 * Undefined for a scalar that PyYAML refuses. JavaScript has no exact value for a long id, a float such as 1.0 or a
 * timestamp. They come as digits, a number and a Date; or with `exact`, as a symbol that compares and prints rightly.
 */
export function readScalar(type: string, text: string, exact: boolean): unknown {
  switch (type) {
    case 'str':
    case 'binary':
      return text;
    case 'null':
      return null;
    case 'bool':
      return /^(yes|true|on|no|false|off)$/i.test(text) ? /^(yes|true|on)$/i.test(text) : undefined;
    case 'int': {
      const whole = readInteger(text.replaceAll('_', ''));
      if (whole === undefined) return undefined;
      if (Number.isSafeInteger(Number(whole))) return Number(whole);
      return exact ? Symbol.for(String(whole)) : String(whole);
    }
    case 'float': {
      const number = readFloat(text.replaceAll('_', '').toLowerCase());
      return exact && number !== undefined && Number.isSafeInteger(number) ? Symbol.for(formatFloat(number)) : number;
    }
    case 'timestamp':
      return readTimestamp(text, exact);
    default:
      return undefined;
  }
}

function readInteger(text: string): bigint | undefined {
  const [, sign, digits] = /^([-+]?)(0b[01]+|0x[\da-fA-F]+|0[0-7]*|[1-9]\d*(?::\d+)*)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const places = digits.replace(/^0(?=\d)/, '0o').split(':');
  return places.reduce((sum, place) => sum * 60n + BigInt(place), 0n) * (sign === '-' ? -1n : 1n);
}

function readFloat(text: string): number | undefined {
  const [sign, digits] = [text.startsWith('-') ? -1 : 1, text.replace(/^[-+]/, '')];
  if (digits === '.nan') return NaN;
  if (digits === '.inf') return sign * Infinity;
  if (!/^(\d+:)*(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(digits)) return undefined;
  const places = digits.split(':').reverse();
  return sign * places.reduce((sum, place, power) => sum + Number(place) * 60 ** power, 0);
}

function readTimestamp(text: string, exact: boolean): Date | symbol | undefined {
  const [, year, month, day, hour, rest, fraction = '', utc, sign, zoneHour, zoneMinute] = TIMESTAMP.exec(text) ?? [];
  const two = (digits: string | number = 0) => String(digits).padStart(2, '0');
  const date = `${year}-${two(month)}-${two(day)}`;
  const local = `${date}T${two(hour)}${rest ?? ':00:00'}`;
  const offset = Number(zoneHour ?? 0) * 60 + Number(zoneMinute ?? 0);
  // Date rolls 30 February over into March, where Python raises.
  const isReal = new Date(`${local}Z`).toJSON()?.startsWith(local) && year !== '0000' && offset < 24 * 60;
  if (!isReal) return undefined;
  const time = `${local}.${fraction.slice(0, 6).padEnd(6, '0')}`;
  const zone = offset > 0 ? `${sign}${two(Math.floor(offset / 60))}:${two(offset % 60)}` : (utc ?? sign) && 'Z';
  return exact ? Symbol.for(hour ? time + (zone ?? '') : date) : new Date(time + (zone ?? 'Z'));
}

/** A value on one line, as PyYAML will read it back. */
export function formatValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatValue).join(', ')}]`;
  if (value instanceof Date) return value.toISOString();
  if (isRecord(value)) {
    const entries = Object.entries(value).map(([key, item]) => `${formatValue(key)}: ${formatValue(item)}`);
    return `{${entries.join(', ')}}`;
  }
  if (typeof value === 'symbol') return value.description ?? '';
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return formatFloat(value);
  if (typeof value !== 'string') return String(value);
  return PLAIN.test(value) && !DOUBTFUL.test(value) ? value : quoteText(value);
}

export function quoteText(text: string): string {
  // JSON leaves these bare, and PyYAML takes them for line breaks or refuses them.
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Without its point, 1e-7 would be text. */
function formatFloat(number: number): string {
  if (Number.isNaN(number)) return '.nan';
  if (!Number.isFinite(number)) return number < 0 ? '-.inf' : '.inf';
  return (Object.is(number, -0) ? '-0' : String(number)).replace(/^(-?\d+)(?=e|$)/, '$1.0');
}
