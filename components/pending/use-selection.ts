import { useState } from 'react';
import { keyOf, type Item } from './items';

/** The ticked items. One that leaves the queue drops out by itself. */
export function useSelection(items: readonly Item[]) {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  const [anchor, setAnchor] = useState<string>();
  const selected = items.filter((item) => keys.has(keyOf(item)));

  /** With `extend`, everything from the item last ticked up to this one follows it. */
  function toggle(item: Item, extend = false) {
    const to = items.indexOf(item);
    const anchored = extend ? items.findIndex((other) => keyOf(other) === anchor) : -1;
    const from = anchored < 0 ? to : anchored;
    const next = new Set(keys);
    for (const other of items.slice(Math.min(from, to), Math.max(from, to) + 1)) {
      if (keys.has(keyOf(item))) next.delete(keyOf(other));
      else next.add(keyOf(other));
    }
    setKeys(next);
    setAnchor(keyOf(item));
  }

  return {
    keys,
    selected,
    toggle,
    selectAll: () => setKeys(new Set(items.map(keyOf))),
    clear: () => setKeys(new Set()),
  };
}

export type Selection = ReturnType<typeof useSelection>;
