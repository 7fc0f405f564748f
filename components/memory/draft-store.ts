import { useMemo } from 'react';
import type { Target } from '@/server/rules/targets';
import { isRecord, parseJson } from '@/server/rules/text';
import { readStored, useStored, writeStored } from '../lib/browser-store';
import { isChange, type Edit } from './draft';

export function draftKey(profilePath: string, target: Target): string {
  return `memdesk.draft:${target}:${profilePath}`;
}

function parse(json: string): Edit[] {
  const edits = parseJson(json);
  return Array.isArray(edits)
    ? edits.filter((edit): edit is Edit => isRecord(edit) && typeof edit.text === 'string')
    : [];
}

export function updateDraft(profilePath: string, target: Target, change: (edits: Edit[]) => Edit[]): void {
  const key = draftKey(profilePath, target);
  const edits = change(parse(readStored(key)));
  writeStored(key, edits.length === 0 ? '' : JSON.stringify(edits));
}

/** Puts a new entry into a store's draft, where the editor shows it unsaved. Gives the edit's id. */
export function addToDraft(profilePath: string, target: Target, text: string, start: Partial<Edit> = {}): string {
  const id = `edit-${Date.now()}-${Math.random().toString(36).slice(2)}`;
  updateDraft(profilePath, target, (edits) => [...edits, { ...start, id, text }]);
  return id;
}

export function useDraftEdits(profilePath: string, target: Target): Edit[] {
  const json = useStored(draftKey(profilePath, target));
  return useMemo(() => parse(json), [json]);
}

export function useHasDraft(profilePath: string, target: Target): boolean {
  return useDraftEdits(profilePath, target).some(isChange);
}
