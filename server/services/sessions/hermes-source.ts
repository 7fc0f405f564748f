import { findGateway } from '@/server/hermes/gateway';
import { StateDb } from '@/server/hermes/state-db/connection';
import { stateDbIdentity, stateDbPath, stateDbStamp } from '@/server/hermes/state-db/file';
import { readMessages, readMessagesById, readNeighbours } from '@/server/hermes/state-db/messages';
import { readHeldSessions } from '@/server/hermes/state-db/open-sessions';
import {
  readChildren,
  readRecent,
  readSessions,
  readSystemPrompt,
  readVersions,
} from '@/server/hermes/state-db/sessions';
import type { SessionSource } from './source';

export const hermesSource: SessionSource = {
  name: 'hermes',
  stamp: (_ctx, profile) => stateDbStamp(profile),
  identity: (_ctx, profile) => stateDbIdentity(profile),
  async open(ctx, profile) {
    const state = await StateDb.open(stateDbPath(profile));
    return {
      sessions: (ids) => readSessions(state, ids),
      children: (ids) => readChildren(state, ids),
      recent: (since) => readRecent(state, since),
      versions: (ids) => readVersions(state, ids),
      messages: (sessionId, options) => readMessages(state, sessionId, options?.spokenOnly),
      messagesById: (ids) => readMessagesById(state, ids),
      neighbours: (sessionId, id, before, after) => readNeighbours(state, sessionId, id, before, after),
      async openChats(activeSince) {
        const held = await readHeldSessions(
          state,
          profile,
          findGateway(ctx.home, profile, ctx.now()),
          ctx.now(),
          activeSince,
        );
        return Promise.all(
          held.map(async (chat) => ({ ...chat, prompt: await readSystemPrompt(state, chat.sessionId) })),
        );
      },
      close: () => state.close(),
    };
  },
};
