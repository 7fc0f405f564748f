import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { client, reloadQueries } from '../../lib/api';
import { useErrorToast } from '../../lib/problems';

/** Gives a function that announces a write, with a button that undoes its revision. */
export function useUndoToast(): (message: string, profile: string, revision?: number) => void {
  const t = useTranslations('history');
  const showError = useErrorToast();

  async function undo(profile: string, id: number) {
    await client.history.undo.mutate({ profile, id });
    await reloadQueries();
    toast.success(t('undone'));
  }

  return (message, profile, revision) => {
    const action =
      revision === undefined
        ? undefined
        : { label: t('undo'), onClick: () => void undo(profile, revision).catch(showError) };
    toast.success(message, { action, duration: 8000 });
  };
}
