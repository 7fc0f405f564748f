import type { Profile } from '@/server/hermes/profiles';
import type { FolderIdentity } from '@/server/system/folder-identity';
import type { Context } from './context';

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
  /** Files and folders whose metadata is polled. */
  paths(ctx: Context, profile: Profile): string[];
  /** Runs once at start and after each change, before the pages are told. */
  onChange?(ctx: Context, profile: Profile): void | Promise<void>;
}

/** How a feature takes part in the jobs that span all of them. */
export interface Feature {
  /** Blanks a text in all that the feature stores, and counts the records. A dry run only counts. */
  erase?(ctx: Context, text: string, dryRun: boolean): number | Promise<number>;
  findHolders?(ctx: Context, text: string): Holder[] | Promise<Holder[]>;
  /** Takes back whatever went with a revision that has just been undone. */
  afterUndo?(ctx: Context, profile: Profile, revisionId: number): void | Promise<void>;
  /** Files what it keeps outside the tables with a `profilePath` under the profile's earlier identity. */
  mergeRecords?(ctx: Context, from: FolderIdentity, to: FolderIdentity): Promise<void>;
  watches?: Watch[];
}
