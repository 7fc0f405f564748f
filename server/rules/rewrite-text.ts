import { parseJson } from './text';

export type Rewrite = (text: string) => string;

/**
 * Up to the first quote that is not escaped, or the end of the line. The usual pattern overflows the stack on
 * millions of escapes, and scans a string that is cut short again from each quote in it.
 */
const JSON_STRING = /"[^\n]*?(?<!\\)(?:\\\\)*(?:"|\\?(?![^\n]))/g;
/** Tool calls are JSON inside JSON. */
const MAX_NESTING = 32;

/** Applies a rewrite to a text, and also inside its JSON strings, where escapes would hide a match. */
export function rewriteDeeply(text: string, rewrite: Rewrite, nesting = MAX_NESTING): string {
  if (nesting === 0 || !text.includes('\\')) return rewrite(text);
  const inside = text.replace(JSON_STRING, (literal) => {
    const value = literal.includes('\\') ? parseJson(literal) : undefined;
    if (typeof value !== 'string') return literal;
    const rewritten = rewriteDeeply(value, rewrite, nesting - 1);
    return rewritten === value ? literal : JSON.stringify(rewritten);
  });
  return rewrite(inside);
}
