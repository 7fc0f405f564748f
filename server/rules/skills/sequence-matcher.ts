// The alignment of Python's difflib.SequenceMatcher. Hermes's patches depend on its exact choices, so no other diff will do.

export interface Block {
  a: number;
  b: number;
  size: number;
}

/** From this length on, a character that makes up over 1% of `b` starts no match. */
const LONG_TEXT = 200;

/** The runs that two texts, as code points, have in common: the longest first, then those to its left and right. */
export function matchingBlocks(a: readonly string[], b: readonly string[]): Block[] {
  const places = new Map<string, number[]>();
  b.forEach((character, index) => places.get(character)?.push(index) ?? places.set(character, [index]));
  for (const [character, { length }] of places) {
    if (b.length >= LONG_TEXT && length > Math.floor(b.length / 100) + 1) places.delete(character);
  }

  function longest(aStart: number, aEnd: number, bStart: number, bEnd: number): Block {
    let best = { a: aStart, b: bStart, size: 0 };
    let runs = new Map<number, number>();
    for (let i = aStart; i < aEnd; i++) {
      const next = new Map<number, number>();
      for (const j of places.get(a[i] ?? '') ?? []) {
        if (j < bStart || j >= bEnd) continue;
        const size = (runs.get(j - 1) ?? 0) + 1;
        next.set(j, size);
        if (size > best.size) best = { a: i - size + 1, b: j - size + 1, size };
      }
      runs = next;
    }
    while (best.a > aStart && best.b > bStart && a[best.a - 1] === b[best.b - 1]) {
      best = { a: best.a - 1, b: best.b - 1, size: best.size + 1 };
    }
    const fits = () => best.a + best.size < aEnd && best.b + best.size < bEnd;
    while (fits() && a[best.a + best.size] === b[best.b + best.size]) best.size++;
    return best;
  }

  const blocks: Block[] = [];
  const spans: [number, number, number, number][] = [[0, a.length, 0, b.length]];
  for (const [aStart, aEnd, bStart, bEnd] of spans) {
    const block = longest(aStart, aEnd, bStart, bEnd);
    if (block.size === 0) continue;
    blocks.push(block);
    spans.push([aStart, block.a, bStart, block.b], [block.a + block.size, aEnd, block.b + block.size, bEnd]);
  }
  return blocks.sort((first, second) => first.a - second.a);
}

/** From 0 to 1. Zero for anything below `atLeast`, which is mostly known without aligning the texts. */
export function similarity(first: string, second: string, atLeast: number): number {
  if (first === second) return 1;
  const [a, b] = [Array.from(first), Array.from(second)];
  const share = (common: number) => (2 * common) / (a.length + b.length);
  if (share(Math.min(a.length, b.length)) < atLeast || share(countCommon(a, b)) < atLeast) return 0;
  const ratio = share(matchingBlocks(a, b).reduce((sum, { size }) => sum + size, 0));
  return ratio < atLeast ? 0 : ratio;
}

function countCommon(a: readonly string[], b: readonly string[]): number {
  const left = new Map<string, number>();
  for (const character of b) left.set(character, (left.get(character) ?? 0) + 1);
  return a.filter((character) => {
    const count = left.get(character) ?? 0;
    left.set(character, count - 1);
    return count > 0;
  }).length;
}
