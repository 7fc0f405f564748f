export type Rewrite = (text: string) => string;

const JSON_STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g;
/** Tool calls are JSON inside JSON. */
const MAX_NESTING = 3;

/** Applies a rewrite to a text, and also inside its JSON strings, where escapes would hide a match. */
export function rewriteDeeply(text: string, rewrite: Rewrite, nesting = MAX_NESTING): string {
  if (nesting === 0 || !text.includes('\\')) return rewrite(text);
  const inside = text.replace(JSON_STRING, (literal) => {
    const value = literal.includes('\\') ? parseLiteral(literal) : undefined;
    if (value === undefined) return literal;
    const rewritten = rewriteDeeply(value, rewrite, nesting - 1);
    return rewritten === value ? literal : JSON.stringify(rewritten);
  });
  return rewrite(inside);
}

function parseLiteral(literal: string): string | undefined {
  try {
    return JSON.parse(literal) as string;
  } catch {
    return undefined;
  }
}
