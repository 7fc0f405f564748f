import { useEffect, useState } from 'react';
import { conversationLinks } from './conversation-row';

/** Enter or the down arrow in the search box, and the text that the box held then. */
interface EntryKey {
  text: string;
  opens: boolean;
}

export type ListEntry = ReturnType<typeof useListEntry>;

export function useListEntry() {
  const [pressed, press] = useState<EntryKey>();
  return { pressed, press };
}

/** Until the answer for the box's text has come, the list still shows the previous one. So the key waits for it. */
export function useEntryOnceAnswered({ pressed, press }: ListEntry, q: string, isAnswered: boolean): void {
  useEffect(() => {
    if (pressed?.text !== q || !isAnswered) return;
    press(undefined);
    const [first] = conversationLinks();
    first?.focus();
    if (pressed.opens) first?.click();
  }, [pressed, press, q, isAnswered]);
}
