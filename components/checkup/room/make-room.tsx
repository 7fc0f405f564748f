import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { MAX_LIMIT, priceLimit, suggestLimit } from '@/server/rules/checkup/limit';
import { shortUsage } from '@/server/rules/memory/usage';
import { STORES } from '@/server/rules/targets';
import { countChars, parseWholeNumber } from '@/server/rules/text';
import { client, trpc, useAction, useAnnounce } from '../../lib/api';
import { withParams } from '../../lib/url-state';
import { JudgeNote } from '../../meaning/judge-note';
import { EntryChanges } from '../../memory/text-diff';
import { UsageMeter } from '../../memory/usage-meter';
import type { RoomDialogProps } from '../../shell/feature';
import { Button, Link } from '../../ui/button';
import { Dialog, DialogActions, DialogFooter } from '../../ui/dialog';
import { Checkbox, Input } from '../../ui/fields';
import { ErrorNotice, Loaded } from '../../ui/notice';
import { OtherEntries, Proposals } from './options';
import { useChoices, type RoomPlan } from './use-choices';

export function MakeRoomDialog(props: RoomDialogProps) {
  const t = useTranslations('doctor.room');
  const { profile, target, onClose } = props;
  const plan = useQuery(trpc.doctor.planRoom.queryOptions({ profile, target }));
  return (
    <Dialog wide title={t('title', { file: STORES[target].fileName })} description={t('about')} onClose={onClose}>
      <Loaded query={plan}>{(data) => <RoomForm {...props} plan={data} />}</Loaded>
    </Dialog>
  );
}

function RoomForm({ profile, target, operations = [], onDone, onClose, plan }: RoomDialogProps & { plan: RoomPlan }) {
  const t = useTranslations('doctor.room');
  const choices = useChoices(plan, operations);
  const announce = useAnnounce();
  const [typedLimit, setTypedLimit] = useState<string>();
  const making = useAction(trpc.doctor.makeRoom, {
    inlineError: true,
    onSuccess({ id, used, limit, skills }) {
      onDone?.();
      onClose();
      const description = skills.length > 0 && t('restartGateway');
      announce(t('done', { usage: shortUsage(used, limit) }), () => undo(id), { description, duration: 15_000 });
    },
  });
  async function undo(id: number) {
    const { keptSkills } = await client.doctor.undoRoom.mutate({ profile, id });
    const description = keptSkills.length > 0 && t('keptSkills', { names: keptSkills.join(', ') });
    return { message: t('undone'), description };
  }
  const { usedAfter, entriesAfter, batch, chosen } = choices;
  const suggested = suggestLimit(usedAfter, plan.limit);
  const wanted = typedLimit === undefined ? suggested : (parseWholeNumber(typedLimit) ?? 0);
  const isSoundLimit = wanted > plan.limit && wanted <= MAX_LIMIT;
  const raised = typedLimit !== undefined && isSoundLimit ? wanted : undefined;
  const limit = raised ?? plan.limit;
  const over = usedAfter > plan.used ? usedAfter - limit : 0;
  const hasWork = chosen.length + operations.length > 0 || raised !== undefined;
  const canApply = hasWork && over <= 0 && !choices.problem && (typedLimit === undefined || isSoundLimit);

  return (
    <>
      {operations.length > 0 && (
        <div className="flex flex-col gap-1.5">
          <h3 className="font-medium">{t('waiting')}</h3>
          <EntryChanges
            changes={operations.map(({ matched_entry, content }) => ({ before: matched_entry, after: content }))}
          />
        </div>
      )}
      <Proposals plan={plan} choices={choices} />
      {plan.otherFindings > 0 && (
        <Link href={withParams('/checkup', { profile })} className="self-start text-[13px] text-accent underline">
          {t('otherFindings', { count: plan.otherFindings })}
        </Link>
      )}
      {plan.judgeProblem && <JudgeNote {...plan} />}
      <OtherEntries profile={profile} plan={plan} choices={choices} />
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Checkbox
          label={<span className="font-medium">{t('raise')}</span>}
          checked={typedLimit !== undefined}
          onValue={(isOn) => setTypedLimit(isOn ? String(suggested) : undefined)}
        />
        <Input
          inputMode="numeric"
          aria-label={t('newLimit')}
          aria-invalid={!isSoundLimit}
          className="w-20 tabular-nums"
          value={typedLimit ?? suggested}
          onValue={setTypedLimit}
        />
        <span className="text-[13px] text-muted">
          {isSoundLimit
            ? t('price', priceLimit(entriesAfter, plan.limit, wanted))
            : t('badLimit', { limit: plan.limit, max: MAX_LIMIT })}
        </span>
      </div>
      <DialogFooter>
        {!making.isPending && <ErrorNotice error={making.error ?? choices.problem} />}
        <div className="flex flex-wrap items-end justify-end gap-x-6 gap-y-3">
          <div className="min-w-0 flex-1 basis-64">
            <UsageMeter
              label={t('after')}
              heading={over > 0 ? t('stillOver', { count: over }) : undefined}
              entryChars={plan.entries.map(countChars)}
              limit={limit}
              usedAfter={usedAfter}
            />
          </div>
          <DialogActions>
            <Button
              variant="primary"
              disabled={!canApply && !making.isPending}
              busy={making.isPending}
              onClick={() => making.mutate({ profile, target, ...batch, limit: raised })}
            >
              {t(operations.length > 0 ? 'applyAndSave' : 'apply')}
            </Button>
          </DialogActions>
        </div>
      </DialogFooter>
    </>
  );
}
