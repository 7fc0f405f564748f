import { listActiveSessions } from '@/server/hermes/active-sessions';
import type { Profile } from '@/server/hermes/profiles';
import { StateDb } from '@/server/hermes/state-db/connection';
import { stateDbIdentity, stateDbPath, stateDbStamp } from '@/server/hermes/state-db/file';
import { readMessages, readMessagesById, readNeighbours } from '@/server/hermes/state-db/messages';
import { readGatewayRoutes } from '@/server/hermes/state-db/routes';
import { readSessions, readSystemPrompt, readVersions } from '@/server/hermes/state-db/sessions';
import type { OpenSession, SessionSource } from './source';

export const hermesSource: SessionSource = {
  name: 'hermes',
  stamp: (_ctx, profile) => stateDbStamp(profile),
  identity: (_ctx, profile) => stateDbIdentity(profile),
  async open(_ctx, profile) {
    const state = await StateDb.open(stateDbPath(profile));
    return {
      sessions: (ids) => readSessions(state, ids),
      versions: () => readVersions(state),
      messages: (sessionId, options) => readMessages(state, sessionId, options?.spokenOnly),
      messagesById: (ids) => readMessagesById(state, ids),
      neighbours: (sessionId, id, before, after) => readNeighbours(state, sessionId, id, before, after),
      openChats: () => readOpenSessions(state, profile),
      close: () => state.close(),
    };
  },
};

/** A null `ended_at` proves nothing: a session that crashed keeps it for ever. */
async function readOpenSessions(state: StateDb, profile: Profile): Promise<OpenSession[]> {
  const held = [
    ...(await readGatewayRoutes(state, profile)).map((route) => ({ ...route, heldBy: 'gateway' as const })),
    ...listActiveSessions(profile).map(({ sessionId }) => ({ sessionId, heldBy: 'process' as const })),
  ];
  return Promise.all(held.map(async (chat) => ({ ...chat, prompt: await readSystemPrompt(state, chat.sessionId) })));
}
