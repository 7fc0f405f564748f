import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { trpc, useAction } from '../lib/api';
import { useProfile } from '../lib/profile';

/** Gives a function that tells of a change to a skill or SOUL.md, and offers to undo it. */
export function useUndoToast(): (message: string, change?: number) => void {
  const t = useTranslations('history');
  const profile = useProfile();
  const undo = useAction(trpc.skills.undo, { onSuccess: () => void toast.success(t('undone')) });
  return (message, id) => {
    const action = id && { label: t('undo'), onClick: () => undo.mutate({ profile, id }) };
    toast.success(message, { action, duration: 8000 });
  };
}
