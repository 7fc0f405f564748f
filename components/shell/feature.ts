import type { LucideIcon } from 'lucide-react';
import { useState, type ComponentType, type ReactNode } from 'react';
import type { Operation } from '@/server/rules/memory/payload';
import type { Target } from '@/server/rules/targets';
import type { Messages } from '../messages';

export interface NavEntry {
  href: string;
  icon: LucideIcon;
  label: keyof Messages['nav'];
  /** Shown beside the entry when above zero. */
  useCount?: () => number;
}

export interface EntrySlotProps {
  profile: string;
  target: Target;
  /** The entry as it is in the file. */
  entry: string;
}

export interface EditorSlotProps {
  profile: string;
  target: Target;
  used: number;
  limit: number;
  /** The unsaved draft as a batch, and what the store would use after it. */
  draft: { operations: Operation[]; usedAfter: number };
  /** Call once those operations have been saved some other way. */
  clearDraft: () => void;
}

export interface RoomDialogProps {
  profile: string;
  target: Target;
  /** The write that did not fit. It is saved in the same batch. */
  operations?: readonly Operation[];
  onDone?: () => void;
  onClose: () => void;
}

/** Keeps a dialog alive after the menu that opened it has closed. */
export type ShowDialog = (render: (close: () => void) => ReactNode) => void;

export function useMenuDialog(): [dialog: ReactNode, show: ShowDialog] {
  const [dialog, setDialog] = useState<ReactNode>();
  return [dialog, (render) => setDialog(render(() => setDialog(undefined)))];
}

export interface MemoryPageFile {
  /** Its ?target= in the URL. */
  name: keyof Messages['memory']['others'];
  Content: ComponentType;
}

/** Where a feature shows up outside its own page. */
export interface PageFeature {
  nav?: NavEntry;
  /** Shown in the tab's title when above zero. */
  useTitleCount?: () => number;
  /** `AttentionRow`s for the Overview's "Needs you" list, or null when all is well. */
  Attention?: ComponentType;
  /** A few words in each entry card's footer. */
  EntryMeta?: ComponentType<EntrySlotProps>;
  /** `MenuItem`s for an entry's menu. */
  EntryMenuItems?: ComponentType<EntrySlotProps & { showDialog: ShowDialog }>;
  /** `MenuItem`s for the menu of a whole store. */
  StoreMenuItems?: ComponentType<{ showDialog: ShowDialog }>;
  /** A `Notice` above the editor's entries, or null. */
  EditorNotice?: ComponentType<EditorSlotProps>;
  /** A `Notice` under a pending write's diff, or null. */
  ProposalNotice?: ComponentType<{ id: string }>;
  /** More to choose from on the Memory page, beside the two stores. */
  files?: MemoryPageFile[];
  /** Shown above a store's own block, under "What the model sees". */
  PromptSummary?: ComponentType;
  /** What opens when a write does not fit, or a store is nearly full. */
  RoomDialog?: ComponentType<RoomDialogProps>;
  /** Shown in place of the whole page once the home is gone. `children` says so, for when it has nothing to tell. */
  WithoutHome?: ComponentType<{ children: ReactNode }>;
  /** A `Section` at the end of the Settings page. */
  SettingsSection?: ComponentType;
  /** Mounted on every page, for its effects. */
  Background?: ComponentType;
}
