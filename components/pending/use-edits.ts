import { useMemo } from 'react';
import { readStored, useStored, writeStored } from '../lib/browser-store';
import { useProfiles } from '../lib/profile';
import type { FileDraft } from '../skills/file-editor';
import type { Amendment } from './amendment';

export interface Edit {
  amendment: Amendment;
  /** The texts that it began with, to tell what the owner has typed. */
  proposed: string[];
  /** For a skill write, whose amendment is empty: which of the record's writes, and what was typed. */
  skill?: { index: number; draft?: FileDraft };
}

type StoredEdit = [
  key: string,
  Omit<Edit, 'amendment'> & { parts: Amendment['parts']; room: [string, string | null][] },
];

/** The current profile's unsaved edits, by item. Each stays in the browser until it is approved or discarded. */
export function useEdits() {
  const name = `memdesk.pending-edits:${useProfiles().current.path}`;
  const json = useStored(name);
  return {
    all: useMemo((): ReadonlyMap<string, Edit> => parse(json), [json]),
    /** Undefined gives the edit up. */
    set(key: string, edit?: Edit) {
      const edits = parse(readStored(name));
      if (edit) edits.set(key, edit);
      else edits.delete(key);
      writeStored(name, edits.size === 0 ? '' : serialize(edits));
    },
  };
}

/** What would be lost with this edit. */
export function typedTexts({ amendment: { parts, room }, proposed, skill }: Edit): string[] {
  const shortened = [...room].flatMap(([entry, text]) => (text === null || text === entry ? [] : text));
  const written = parts.map(({ text }) => text).filter((text) => !proposed.includes(text));
  return [...written, ...shortened, skill?.draft?.text ?? ''].filter((text) => text.trim() !== '');
}

function serialize(edits: ReadonlyMap<string, Edit>): string {
  return JSON.stringify(
    Array.from(edits, ([key, { amendment, ...edit }]): StoredEdit => {
      return [key, { ...edit, parts: amendment.parts, room: [...amendment.room] }];
    }),
  );
}

function parse(json: string): Map<string, Edit> {
  try {
    return new Map(
      (JSON.parse(json) as StoredEdit[]).map(([key, { parts, room, ...edit }]) => [
        key,
        { ...edit, amendment: { parts: [...parts], room: new Map(room) } },
      ]),
    );
  } catch {
    return new Map();
  }
}
