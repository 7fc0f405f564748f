import { useEffect, useState } from 'react';
import { setUrlParams, useUrlParam } from '../lib/url-state';
import { keyOf, type Item } from './items';

/** Holding j down must not flood the browser's history API. */
const URL_DELAY_MS = 120;

interface Position {
  key: string;
  /** Where to go once this item has left the queue by the reviewer's own hand. */
  successor?: string;
}

/**
 * The item under review. It lives in state and the URL follows, since a key pressed right after j must act on the
 * new item. An item that is decided elsewhere leaves the cursor on nothing, so that no key hits one not yet seen.
 */
export function useCursor(items: readonly Item[]) {
  const [linked] = useUrlParam('id');
  const [position, setPosition] = useState<Position>(() => {
    // A link from another page names a skill write by its id alone.
    const item = items.find((other) => keyOf(other) === linked) ?? items.find(({ id }) => id === linked);
    return { key: item ? keyOf(item) : linked };
  });
  const index = items.findIndex((item) => keyOf(item) === position.key);
  const current = items[index];

  if (!current && (position.key === '' || position.successor !== undefined || items.length === 0)) {
    const next = items.find((item) => keyOf(item) === position.successor) ?? items[0];
    if (next || position.key !== '') setPosition({ key: next ? keyOf(next) : '' });
  }
  useEffect(() => {
    const timer = setTimeout(() => setUrlParams({ id: position.key }), URL_DELAY_MS);
    return () => clearTimeout(timer);
  }, [position.key]);

  return {
    current,
    goTo: (key: string) => setPosition({ key }),
    move(step: 1 | -1) {
      const next = items[index < 0 ? 0 : index + step];
      if (next) setPosition({ key: keyOf(next) });
    },
    /** Call before deciding, and `stay` if that fails. */
    expectToLeave() {
      const next = items[index + 1] ?? items[index - 1];
      setPosition({ key: position.key, successor: next ? keyOf(next) : '' });
    },
    stay: () => setPosition(({ key }) => ({ key })),
  };
}

export type Cursor = ReturnType<typeof useCursor>;
