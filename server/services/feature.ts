import type { Profile } from '@/server/hermes/profiles';
import type { FolderIdentity } from '@/server/system/folder-identity';
import type { Context } from './context';
import type { Eraser } from './eraser';
import type { Switch } from './memory/actions/side-effects';

/** Somewhere outside our folder that still holds a text which the owner erased. */
export interface Holder {
  /** What kind of place it is: "memory", "backup", "pending", "conversation" and so on. */
  kind: string;
  profile: string;
  location: string;
}

export interface Watch {
  /** Open pages reload the queries of the router with this name. */
  topic: string;
  /** Polled four times a second, and not just once. */
  urgent?: boolean;
  /** For a long list of paths: polled only this often. */
  everyMs?: number;
  /** Files and folders whose metadata is polled. */
  paths(ctx: Context, profile: Profile): string[];
  /** Runs once at start and after each change, before the pages are told. */
  onChange?(ctx: Context, profile: Profile): void | Promise<void>;
}

/** Something beside the memory files that goes with an action, and is switched off and on as that is undone and redone. */
export interface SideEffect {
  isOn: boolean;
  /** The entries that it keeps outside the memory files while it is on. */
  holds: string[];
  /** Throws if it cannot be switched. */
  check(on: boolean): void;
  /** The first half of switching on, before any memory file is written: makes the copies. */
  create(): void | Promise<void>;
  /** Once the files are written: removes what is not needed now, and records the state. Safe to repeat. */
  finish(on: boolean): Promise<void>;
}

/** How a feature takes part in the jobs that span all of them. */
export interface Feature {
  /** Blanks a text wherever people wrote it in what the feature stores, and tells the eraser. A dry run only tells. */
  erase?(ctx: Context, eraser: Eraser): Promise<void>;
  findHolders?(ctx: Context, text: string): Holder[] | Promise<Holder[]>;
  /** Files under the profile's earlier identity what is in no table with a `profilePath`, and rows that clashed there. */
  mergeRecords?(ctx: Context, from: FolderIdentity, to: FolderIdentity): Promise<void>;
  /** By kind, what loads a side effect by its id. Undefined if it has gone. */
  sideEffects?: Record<
    string,
    (ctx: Context, id: number, together: readonly Switch[]) => Promise<SideEffect | undefined>
  >;
  watches?: Watch[];
}
