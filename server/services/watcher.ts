import { EventEmitter } from 'node:events';
import { activeProfileName, listProfiles, type Profile } from '@/server/hermes/profiles';
import { fingerprint } from '@/server/system/read-file';
import type { Context, Resource } from './context';
import type { Watch } from './feature';

const POLL_MS = 250;
/** The list of profiles, and whatever is not urgent, is looked at only in a full poll. */
const POLLS_PER_FULL_POLL = 4;
const RETRY_MS = 5000;

/** Emits "change" with a topic. Anything in this process may announce one; open pages then reload that topic. */
export const changeFeed: Resource<EventEmitter<{ change: [topic: string] }>> = {
  open: () => new EventEmitter<{ change: [topic: string] }>().setMaxListeners(0),
};

export function announceChange(ctx: Context, topic: string): void {
  ctx.use(changeFeed).emit('change', topic);
}

interface Watched {
  seen?: string;
  busy?: boolean;
  retryAt?: number;
  dueAt?: number;
}

/**
 * Polls file metadata, which also works through symlinks, container mounts and network drives, where
 * file-system events do not. Returns a function that stops it and waits for work in progress.
 */
export function startWatcher(ctx: Context, watches: readonly Watch[]): () => Promise<void> {
  const states = new Map<string, Watched>();
  const running = new Set<Promise<void>>();
  let profiles: Profile[] = [];
  let listed = '';
  let polls = 0;
  /** Several watches name the same file, and a poll looks at it once. */
  const fingerprints = new Map<string, string>();

  function scanProfiles(): void {
    profiles = listProfiles(ctx.home);
    const listing = JSON.stringify([profiles, activeProfileName(ctx.home)]);
    if (listing !== listed) announceChange(ctx, 'profiles');
    listed = listing;
  }

  async function react(watch: Watch, profile: Profile, state: Watched): Promise<void> {
    state.busy = true;
    state.retryAt = undefined;
    try {
      await watch.onChange?.(ctx, profile);
    } catch {
      // The page shows the cause when it reads the same files. Here it is enough to try again.
      state.retryAt = performance.now() + RETRY_MS;
    }
    state.busy = false;
    announceChange(ctx, watch.topic);
  }

  function fingerprintOnce(file: string): string {
    const known = fingerprints.get(file) ?? fingerprint(file);
    fingerprints.set(file, known);
    return known;
  }

  function check(watch: Watch, index: number, profile: Profile): void {
    const key = `${index}:${profile.path}`;
    const state = states.get(key) ?? {};
    states.set(key, state);
    if (performance.now() < (state.dueAt ?? 0)) return;
    const paths = watch.paths(ctx, profile);
    // A long list is made by another watch. Its first appearance would count as a change, a whole interval later.
    if (watch.everyMs && paths.length === 0) return;
    state.dueAt = performance.now() + (watch.everyMs ?? 0);
    const seen = [profile.key, ...paths.map(fingerprintOnce)].join();
    if (state.busy || (seen === state.seen && performance.now() < (state.retryAt ?? Infinity))) return;
    state.seen = seen;
    const reaction = react(watch, profile, state).finally(() => running.delete(reaction));
    running.add(reaction);
  }

  function poll(): void {
    fingerprints.clear();
    try {
      const isFull = polls++ % POLLS_PER_FULL_POLL === 0;
      if (isFull) scanProfiles();
      for (const [index, watch] of watches.entries()) {
        if (isFull || watch.urgent) for (const profile of profiles) check(watch, index, profile);
      }
    } catch {
      // A home that is unmounted or unreadable for a while must not stop the server.
    }
  }

  const timer = setInterval(poll, POLL_MS);
  return async () => {
    clearInterval(timer);
    await Promise.all(running);
  };
}
