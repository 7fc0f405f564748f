import { useEffect, useState } from 'react';
import { readStored, writeStored } from '../lib/browser-store';
import { useProfiles } from '../lib/profile';
import { useVisible } from '../lib/use-visible';

// Stored as three times: where this visit's news begins and ends, by the server's clock, and when it was last on screen.

/** A reload, or a trip to another page, is still the same look. */
const VISIT_GAP_MS = 30 * 60_000;

function useKey(): string {
  return `memdesk.looked:${useProfiles().current.path}`;
}

/** Up to when this browser saw the profile on its previous visit. Undefined on the first. */
export function useLastLook() {
  const key = useKey();
  return useState(() => {
    const [since, seen, shownAt] = readStored(key).split(' ');
    const time = Date.now() - Number(shownAt) < VISIT_GAP_MS ? since : seen;
    return time && !Number.isNaN(Date.parse(time)) ? time : undefined;
  });
}

export function useNoteLook(since: string | undefined, seen: string | undefined): void {
  const [key, visible] = [useKey(), useVisible()];
  useEffect(() => {
    if (seen && visible) writeStored(key, `${since ?? ''} ${seen} ${Date.now()}`);
  }, [key, since, seen, visible]);
}
