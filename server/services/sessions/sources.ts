import type { Profile } from '@/server/hermes/profiles';
import { StateDb } from '@/server/hermes/state-db/connection';
import { stateDbIdentity, stateDbPath, stateDbStamp } from '@/server/hermes/state-db/file';
import { messageQueries } from '@/server/hermes/state-db/messages';
import { readHeldSessions } from '@/server/hermes/state-db/open-sessions';
import { readRecent, readSessions, readSystemPrompt, readVersions } from '@/server/hermes/state-db/sessions';
import type { SessionReader } from '@/server/rules/sessions/stored';
import { fingerprint } from '@/server/system/read-file';
import type { Context } from '../context';
import { archiveSettingPath } from './archive/setting';
import { markerPath } from './recorded/marker';
import { createReader } from './recorded/reader';

/** A place that holds conversations. It also runs in the index worker, with a context of the worker's own. */
export interface SessionSource {
  /** Shown as a conversation's `store`, and part of its index file's name. */
  name: string;
  /**
   * Changes whenever the profile's conversations may have. It is polled, so it reads file metadata and opens nothing.
   * Undefined when there is nothing to open. A final "?" says that a write may still be on its way.
   */
  stamp(ctx: Context, profile: Profile): string | undefined;
  /** Changes when the whole store has been swapped for another, so that every session is read again. */
  identity(profile: Profile): string;
  open(ctx: Context, profile: Profile): Promise<SessionReader>;
}

export const hermesSource: SessionSource = {
  name: 'hermes',
  stamp: (_ctx, profile) => stateDbStamp(profile),
  identity: stateDbIdentity,
  async open(ctx, profile) {
    const state = await StateDb.open(stateDbPath(profile));
    return {
      ...messageQueries(state),
      sessions: (ids) => readSessions(state, ids),
      children: (ids) => readSessions(state, ids, 'parent_session_id'),
      recent: (since) => readRecent(state, since),
      versions: (ids) => readVersions(state, ids),
      async openChats(activeSince) {
        const held = await readHeldSessions(state, profile, ctx.home, ctx.now(), activeSince);
        return Promise.all(
          held.map(async (chat) => ({ ...chat, prompt: await readSystemPrompt(state, chat.sessionId) })),
        );
      },
      [Symbol.dispose]: () => state[Symbol.dispose](),
    };
  },
};

/** The sessions that were recorded or imported here. */
const ownSource: SessionSource = {
  name: 'memdesk',
  stamp(ctx, profile) {
    const stamp = fingerprint(markerPath(ctx, profile.key));
    return stamp === 'missing' ? undefined : stamp;
  },
  identity: (profile) => profile.key,
  open: (ctx, profile) => Promise.resolve(createReader(ctx, profile, null)),
};

/** Nothing warns of a pruning, so every session is copied beforehand. A copy is shown only once Hermes lacks the session. */
export const archiveSource: SessionSource = {
  name: 'archive',
  stamp(ctx, profile) {
    const setting = fingerprint(archiveSettingPath(ctx, profile.key));
    return setting === 'missing' ? undefined : [setting, ownSource.stamp(ctx, profile), stateDbStamp(profile)].join();
  },
  identity: (profile) => profile.key,
  open: (ctx, profile) => Promise.resolve(createReader(ctx, profile, 'pruned')),
};

/** If two have a session of one id, the earlier one's is opened. */
export const SOURCES: readonly SessionSource[] = [hermesSource, ownSource, archiveSource];
