import { useSearchParams } from 'next/navigation';
import { useProfile } from '../lib/profile';
import { setUrlParams } from '../lib/url-state';

/** The conversation that is open. `in` names its profile when a search led out of the current one. */
export function useSelection() {
  const parameters = useSearchParams();
  const current = useProfile();
  const sessionId = parameters.get('session');
  if (!sessionId) return undefined;
  const message = parameters.get('message') ?? '';
  return {
    profile: parameters.get('in') ?? current,
    sessionId,
    messageId: /^\d+$/.test(message) ? Number(message) : undefined,
  };
}

export type Selection = NonNullable<ReturnType<typeof useSelection>>;

export const NO_SELECTION = { session: undefined, message: undefined, in: undefined, find: undefined };

export function closeTranscript(): void {
  setUrlParams(NO_SELECTION, 'push');
}
