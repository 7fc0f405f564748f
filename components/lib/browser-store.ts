import { useSyncExternalStore } from 'react';

// Text in localStorage, so that it survives a reload and every tab sees the same.

const listeners = new Set<() => void>();
/** Holds it for this page alone when the browser refuses to store it. */
const unstored = new Map<string, string>();

export function readStored(key: string): string {
  try {
    return unstored.get(key) ?? localStorage.getItem(key) ?? '';
  } catch {
    return '';
  }
}

/** An empty text removes the key. */
export function writeStored(key: string, text: string): void {
  try {
    if (text === '') localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
    window.addEventListener('beforeunload', askBeforeLosing);
  }
  for (const listener of listeners) listener();
}

export function useStored(key: string): string {
  return useSyncExternalStore(
    subscribe,
    () => readStored(key),
    () => '',
  );
}

/** True while the text would not survive a reload. */
export function useIsUnstored(key: string): boolean {
  return useSyncExternalStore(
    subscribe,
    () => unstored.has(key),
    () => false,
  );
}

function askBeforeLosing(event: BeforeUnloadEvent): void {
  if ([...unstored.values()].some(Boolean)) event.preventDefault();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  window.addEventListener('storage', listener);
  return () => {
    listeners.delete(listener);
    window.removeEventListener('storage', listener);
  };
}
