import { useEffect, useRef, type FocusEvent } from 'react';

/** Marks the control of a row that takes the focus over. */
export const TAKES_FOCUS = { 'data-takes-focus': '' };

/**
 * Saving or reverting replaces a card, which would drop the focus to the top of the page. This hands it to
 * the row that is then in the same place. Spread the result on the list.
 */
export function useKeptFocus() {
  const last = useRef<{ list: Element; control: Element; place: number }>(undefined);
  useEffect(() => {
    if (!last.current || last.current.control.isConnected) return;
    const { list, place } = last.current;
    last.current = undefined;
    if (document.activeElement !== document.body) return;
    const row = list.children[place] ?? list.lastElementChild;
    row?.querySelector<HTMLElement>('[data-takes-focus]')?.focus({ preventScroll: true });
  });
  return {
    onFocus({ currentTarget: list, target: control }: FocusEvent) {
      const place = [...list.children].findIndex((row) => row.contains(control));
      // A menu's items are rendered outside the list, and the menu gives the focus back by itself.
      if (place >= 0) last.current = { list, control, place };
    },
  };
}
