import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import type { Outputs } from '@/server/api/types';
import { shortUsage } from '@/server/rules/memory/usage';
import { client, reloadQueries } from '../../lib/api';
import { useErrorToast } from '../../lib/problems';

const TOAST_MS = 15_000;

/** Gives a function that announces a batch, with the one button that undoes all of it. */
export function useRoomToast(profile: string): (result: Outputs['doctor']['makeRoom']) => void {
  const t = useTranslations('doctor.room');
  const showError = useErrorToast();

  async function undo(id: number) {
    const { keptSkills } = await client.doctor.undoRoom.mutate({ profile, id });
    await reloadQueries();
    toast.success(t('undone'), {
      description: keptSkills.length > 0 && t('keptSkills', { names: keptSkills.join(', ') }),
    });
  }

  return ({ id, used, limit, skills }) => {
    toast.success(t('done', { usage: shortUsage(used, limit) }), {
      description: skills.length > 0 && t('restartGateway'),
      action: { label: t('undo'), onClick: () => void undo(id).catch(showError) },
      duration: TOAST_MS,
    });
  };
}
