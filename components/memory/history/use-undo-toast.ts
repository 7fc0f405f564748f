import { useTranslations } from 'next-intl';
import { client, useAnnounce } from '../../lib/api';

/** Gives a function that announces a write, with a button that undoes its revision. */
export function useUndoToast(): (message: string, profile: string, revision?: number) => void {
  const t = useTranslations('history');
  const announce = useAnnounce();
  return (message, profile, id) => {
    if (id === undefined) return announce(message);
    announce(message, () => client.history.undo.mutate({ profile, id }).then(() => ({ message: t('undone') })));
  };
}
