import { parseJson } from './text';

// A rewrite reaches what people wrote, and leaves the structure around it as it is.

export const ERASED_MARK = '[erased]';

export type Rewrite = (text: string) => string;
/** How the JSON value under these keys is rewritten, if at all. */
export type ChooseRewrite = (keys: readonly string[], value: string | number) => Rewrite | undefined;

/**
 * Up to the first quote that is not escaped, or the end of the line. The usual pattern overflows the stack on
 * millions of escapes, and scans a string that is cut short again from each quote in it.
 */
const JSON_STRING = /"[^\n]*?(?<!\\)(?:\\\\)*(?:"|\\?(?![^\n]))/g;
const JSON_TOKEN = new RegExp(`${JSON_STRING.source}|-?\\d[\\d.eE+-]*|[{}[\\],]`, 'g');
/** Tool calls are JSON inside JSON. */
const MAX_NESTING = 32;
/** Hermes stores a message with images as this, and then a list of parts. */
const PARTS_PREFIX = '\0json:';

const WRITTEN_NAME =
  /(^|_)(content|text|body|title|prompt|description|summary|reasoning|thinking|result|output|message|query|notes?|tags|aliases|goal|task|context|comment|error|command|preview)$/;
const FREE_FIELDS = ['arguments', 'args', 'input', 'payload'];
/** A word under one of these is a choice from a list. */
const CHOICE_FIELDS = ['action', 'target', 'type', 'role', 'status'];
const WORD = /^[A-Za-z_]+$/;

/** Whether a column or a field with this name holds prose. */
export function isWrittenName(name: string): boolean {
  return WRITTEN_NAME.test(name);
}

/** For a text that someone wrote, such as a message or a tool's arguments. If it is JSON, it stays valid. */
export function rewriteDeeply(text: string, rewrite: Rewrite, nesting = MAX_NESTING): string {
  const anywhere = rewriteAnywhere(text, rewrite, nesting);
  if (anywhere === text || nesting === 0) return anywhere;
  if (text.startsWith(PARTS_PREFIX)) return PARTS_PREFIX + rewriteFields(text.slice(PARTS_PREFIX.length), rewrite);
  const inner: Rewrite = (value) => rewriteDeeply(value, rewrite, nesting - 1);
  const key: Rewrite = (name) => (WORD.test(name) ? name : rewrite(name));
  return rewriteJson(text, (keys, value) => (isChoice(keys, value) ? undefined : inner), key) ?? anywhere;
}

/** For a program's JSON record, in which only prose, tool arguments and the `also` fields were written. */
export function rewriteFields(text: string, rewrite: Rewrite, also: readonly string[] = []): string {
  if (!holdsAnywhere(text, rewrite)) return text;
  const inner: Rewrite = (value) => rewriteDeeply(value, rewrite);
  const choose: ChooseRewrite = (keys, value) => {
    const name = keys.at(-1) ?? '';
    if (keys.some((key) => FREE_FIELDS.includes(key))) return isChoice(keys, value) ? undefined : inner;
    return typeof value === 'string' && (isWrittenName(name) || also.includes(name)) ? inner : undefined;
  };
  return rewriteJson(text, choose) ?? inner(text);
}

/** Whether the rewrite finds anything, in structure too. */
export function holdsAnywhere(text: string, rewrite: Rewrite): boolean {
  return rewriteAnywhere(text, rewrite, MAX_NESTING) !== text;
}

/** Changes only the chosen values, so that spacing and long numbers survive. Undefined if it is no object or list. */
export function rewriteJson(text: string, choose: ChooseRewrite, rewriteKey?: Rewrite): string | undefined {
  if (!/^\s*[{[]/.test(text) || parseJson(text) === undefined) return undefined;
  const open: { isObject: boolean; key?: string }[] = [];
  return text.replace(JSON_TOKEN, (token) => {
    const parent = open.at(-1);
    if (token === '{' || token === '[') open.push({ isObject: token === '{' });
    else if (token === '}' || token === ']') open.pop();
    else if (token === ',') delete parent?.key;
    else {
      const value = JSON.parse(token) as string | number;
      const before = typeof value === 'string' ? value : token;
      const isKey = parent?.isObject && parent.key === undefined;
      if (isKey) parent.key = before;
      const keys = open.slice(-MAX_NESTING).flatMap(({ key }) => key ?? []);
      const after = (isKey ? rewriteKey : choose(keys, value))?.(before) ?? before;
      if (after !== before) return JSON.stringify(after);
    }
    return token;
  });
}

function isChoice(keys: readonly string[], value: string | number): boolean {
  return CHOICE_FIELDS.includes(keys.at(-1) ?? '') && WORD.test(String(value));
}

/** Also looks inside JSON strings, where escapes would hide a match. */
function rewriteAnywhere(text: string, rewrite: Rewrite, nesting: number): string {
  if (nesting === 0 || !text.includes('\\')) return rewrite(text);
  const inside = text.replace(JSON_STRING, (literal) => {
    const value = literal.includes('\\') ? parseJson(literal) : undefined;
    if (typeof value !== 'string') return literal;
    const rewritten = rewriteAnywhere(value, rewrite, nesting - 1);
    return rewritten === value ? literal : JSON.stringify(rewritten);
  });
  return rewrite(inside);
}
