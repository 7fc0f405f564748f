import type { ErasePlace } from '@/server/rules/erase';
import { maskSecrets } from '@/server/rules/mask-secrets';
import type { Rewrite } from '@/server/rules/rewrite-text';
import { ERASED_MARK } from '@/server/storage/erasures';

const EXAMPLES = 3;
const CHARS_AROUND = 40;
const MAX_LEFT = 100;

export interface Change {
  place: ErasePlace;
  count: number;
  examples: { location?: string; text?: string }[];
}

/** One erasure on its way through the features, which tell it what they change. */
export class Eraser {
  readonly changes: Change[] = [];
  readonly left: string[] = [];
  private latest?: string;

  constructor(
    readonly text: string,
    /** Only tell, and change nothing. */
    readonly dryRun: boolean,
  ) {}

  readonly blank: Rewrite = (stored) => {
    if (!stored.includes(this.text)) return stored;
    return (this.latest = stored.replaceAll(this.text, ERASED_MARK));
  };

  /** Counts records. The example is what was blanked last, and is left out for a file with keys. */
  changed(place: ErasePlace, { count = 1, location = undefined as string | undefined, quote = true } = {}): void {
    const text = quote && this.latest !== undefined ? excerpt(this.latest) : undefined;
    this.latest = undefined;
    if (count === 0) return;
    let change = this.changes.find((other) => other.place === place);
    if (!change) this.changes.push((change = { place, count: 0, examples: [] }));
    change.count += count;
    const isNew = !change.examples.some((other) => (text ? other.text === text : other.location === location));
    if ((text ?? location) && isNew && change.examples.length < EXAMPLES) change.examples.push({ location, text });
  }

  /** Notes a place of ours where the text stays, because it is part of an id, a name or a setting there. */
  leave(location: string): void {
    if (this.left.length < MAX_LEFT) this.left.push(location);
  }
}

function excerpt(blanked: string): string {
  const at = blanked.indexOf(ERASED_MARK);
  // Masked in a wider window, so that a neighbouring key is not cut beyond recognition.
  const masked = maskSecrets(blanked.slice(Math.max(0, at - 1000), at));
  const before = [...masked].slice(-CHARS_AROUND).join('');
  const rest = maskSecrets(blanked.slice(at, at + 1000));
  const after = [...rest].slice(0, ERASED_MARK.length + CHARS_AROUND).join('');
  return `${before === masked ? '' : '…'}${before}${after}${after === rest ? '' : '…'}`.replace(/\s+/g, ' ');
}
