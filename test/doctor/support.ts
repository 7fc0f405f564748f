import { diagnose } from '@/server/services/doctor/diagnose';
import { listLost } from '@/server/services/doctor/list-lost';
import { updateIndex } from '@/server/services/sessions/update-index';
import { testHome } from '../support/home';
import { addSessions, memoryCall, STARTED_AT, type SampleSession } from '../support/state-db';

export { pendingFile } from '../support/pending-file';

export const SAVED = { success: true, message: 'Entry added.' };
export const FULL = { success: false, error: 'Memory at 2,190/2,200 chars. It would not fit. Consolidate now.' };

/** A turn in which the model sends `content` to the memory tool and gets `result`. */
export function callTurn(id: string, asked: string, content: string, result: object): SampleSession {
  const call = memoryCall({ action: 'add', target: 'memory', content }, result);
  const messages = [{ role: 'user', content: asked }, ...call, { role: 'assistant', content: "I'll remember that." }];
  return { id, startedAt: STARTED_AT, messages };
}

export function doctorHome(files: Record<string, string | Uint8Array> = {}, sessions?: SampleSession[]) {
  const home = testHome(files);
  if (sessions) addSessions(home, sessions);
  const indexed = () => updateIndex(home.ctx, {}).catch(() => undefined);
  return {
    ...home,
    ask: async (fact: string, options = {}) => {
      await indexed();
      return diagnose(home.ctx, { profile: 'default', fact, askProvider: false, ...options });
    },
    lost: async (dismissed = false) => {
      await indexed();
      return listLost(home.ctx, { profile: 'default', dismissed });
    },
  };
}
