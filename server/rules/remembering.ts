const REMEMBERED_CHARS = 100_000;

/** For work on the same few entries, which many other texts are compared with. */
export function remembering<Value>(compute: (entry: string) => Value): (entry: string) => Value {
  const known = new Map<string, Value>();
  let chars = 0;
  return (entry) => {
    let value = known.get(entry);
    if (value !== undefined) return value;
    chars += entry.length;
    if (chars > REMEMBERED_CHARS) {
      known.clear();
      chars = entry.length;
    }
    known.set(entry, (value = compute(entry)));
    return value;
  };
}
