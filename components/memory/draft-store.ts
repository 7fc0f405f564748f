import { useMemo, useSyncExternalStore } from 'react';
import type { Target } from '@/server/rules/targets';
import { isRecord } from '@/server/rules/text';
import type { Edit } from './draft';

// Drafts live in localStorage, so that they survive a reload and every tab sees the same one.

const listeners = new Set<() => void>();
/** Holds drafts for this page alone when the browser refuses to store them. */
const unstored = new Map<string, string>();

function keyOf(profilePath: string, target: Target): string {
  return `memdesk.draft:${target}:${profilePath}`;
}

function read(key: string): string {
  try {
    return unstored.get(key) ?? localStorage.getItem(key) ?? '[]';
  } catch {
    return '[]';
  }
}

function parse(json: string): Edit[] {
  try {
    return (JSON.parse(json) as unknown[]).filter(
      (edit): edit is Edit => isRecord(edit) && typeof edit.text === 'string',
    );
  } catch {
    return [];
  }
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  window.addEventListener('storage', listener);
  return () => {
    listeners.delete(listener);
    window.removeEventListener('storage', listener);
  };
}

export function updateDraft(profilePath: string, target: Target, change: (edits: Edit[]) => Edit[]): void {
  const key = keyOf(profilePath, target);
  const edits = change(parse(read(key)));
  try {
    if (edits.length === 0) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(edits));
    unstored.delete(key);
  } catch {
    unstored.set(key, JSON.stringify(edits));
  }
  for (const listener of listeners) listener();
}

/** Puts a new entry into a store's draft, where the editor shows it unsaved. Gives the edit's id. */
export function addToDraft(profilePath: string, target: Target, text: string, start: Partial<Edit> = {}): string {
  const id = `edit-${Date.now()}-${Math.random().toString(36).slice(2)}`;
  updateDraft(profilePath, target, (edits) => [...edits, { ...start, id, text }]);
  return id;
}

export function useDraftEdits(profilePath: string, target: Target): Edit[] {
  const json = useSyncExternalStore(
    subscribe,
    () => read(keyOf(profilePath, target)),
    () => '[]',
  );
  return useMemo(() => parse(json), [json]);
}
