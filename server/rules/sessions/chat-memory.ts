import { cleanEntry, parseEntries } from '../memory/entries';
import type { Release } from '../release';
import { blockingRules } from '../memory/scan';
import { STORES, TARGETS, type Target } from '../targets';
import { normalizeNewlines } from '../text';
import type { MemoryCall } from './memory-call';

export interface Entry {
  target: Target;
  text: string;
}

/** A memory file as it is now. One that cannot be read is left out, since nothing can be said of it. */
export interface CurrentStore {
  target: Target;
  enabled: boolean;
  entries: readonly string[];
}

const BLOCK_HEADER = /^═{46}\n(.+) \[\d+% — ([\d,]+)\/[\d,]+ chars\]\n═{46}\n/gm;

/**
 * The entries that a chat has not been told of, and those that it knows but somebody else has since deleted or changed.
 * `calls` are those still in its context: it knows what it wrote, though its prompt does not.
 */
export function compareWithFiles(
  prompt: string,
  calls: readonly MemoryCall[],
  stores: readonly CurrentStore[],
  release: Release,
): { missing: Entry[]; outdated: Entry[] } {
  const frozen = normalizeNewlines(prompt);
  const given = readPromptEntries(frozen);
  const { seen, believed } = followCalls(given ?? [], calls);
  const knows = (text: string) => seen.has(text) || (given === undefined && frozen.includes(text));
  const inFiles = new Set(stores.flatMap(({ entries }) => entries));
  return {
    missing: stores.flatMap(({ target, enabled, entries }) =>
      entries
        .filter((text) => enabled && !knows(text) && blockingRules(text, release).length === 0)
        .map((text) => ({ target, text })),
    ),
    outdated: believed.filter(
      ({ target, text }) => stores.some((store) => store.target === target) && !inFiles.has(text),
    ),
  };
}

/** A block has no closing mark, but its header gives its length. Undefined if there is none, or a length is wrong. */
function readPromptEntries(prompt: string): Entry[] | undefined {
  const blocks = new Map<Target, string[]>();
  for (const { 0: header, 1: title, 2: digits = '', index } of prompt.matchAll(BLOCK_HEADER)) {
    const target = TARGETS.find((each) => STORES[each].title === title);
    if (!target) continue;
    const rest = Array.from(prompt.slice(index + header.length));
    const length = Number(digits.replaceAll(',', ''));
    if (rest.length !== length && rest[length] !== '\n') return undefined;
    blocks.set(target, parseEntries(rest.slice(0, length).join('')));
  }
  if (blocks.size === 0) return undefined;
  return [...blocks].flatMap(([target, texts]) =>
    texts.filter((text) => !text.startsWith('[BLOCKED:')).map((text) => ({ target, text })),
  );
}

/** Every text that the chat has seen, and the entries that it takes to be in memory. A staged write may yet be either. */
function followCalls(given: readonly Entry[], calls: readonly MemoryCall[]) {
  const seen = new Set(given.map(({ text }) => text));
  let believed = [...given];
  for (const call of calls.filter(({ outcome }) => outcome === 'saved' || outcome === 'staged')) {
    const target = call.target === 'user' ? 'user' : 'memory';
    for (const { action, content = '', oldText = '' } of call.operations) {
      const old = action === 'add' ? '' : cleanEntry(oldText);
      const named = old ? believed.filter((entry) => entry.target === target && entry.text.includes(old)) : [];
      const written = action === 'patch' ? named[0]?.text.replace(old, () => content) : action !== 'remove' && content;
      const text = cleanEntry(written || '');
      believed = believed.filter((entry) => !named.includes(entry) && entry.text !== text);
      seen.add(text);
      if (text && call.outcome === 'saved') believed.push({ target, text });
    }
  }
  return { seen, believed };
}
