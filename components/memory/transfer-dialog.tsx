import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { countUsed, dedupe } from '@/server/rules/memory/entries';
import { STORES, TARGETS, type Target } from '@/server/rules/targets';
import { trpc, useAction } from '../lib/api';
import { useProfiles } from '../lib/profile';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Select } from '../ui/fields';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { UserText } from '../ui/text';
import { useUndoToast } from './history/use-undo-toast';
import { RoomButton } from './room-button';
import { UsageMeter } from './usage-meter';

export function TransferDialog({ target, entry, onClose }: { target: Target; entry: string; onClose: () => void }) {
  const t = useTranslations('memory.transfer');
  const announce = useUndoToast();
  const { current, all } = useProfiles();
  const places = all
    .flatMap(({ name }) =>
      TARGETS.map((other) => ({ profile: name, target: other, label: `${name} · ${STORES[other].fileName}` })),
    )
    .filter((place) => place.profile !== current.name || place.target !== target);
  const [chosen, setChosen] = useState<string>();
  const to = places.find((place) => (chosen ? place.label === chosen : place.profile === current.name)) ?? {
    profile: current.name,
    target,
    label: '',
  };
  const destination = useQuery(trpc.memory.read.queryOptions({ profile: to.profile, target: to.target }));
  const transfer = useAction(trpc.memory.transfer, {
    inlineError: true,
    onSuccess({ revision }, { move, toProfile }) {
      announce(t(move ? 'moved' : 'copied', { place: to.label }), toProfile, revision);
      onClose();
    },
  });
  const held = destination.data?.entries.map(({ text }) => text) ?? [];
  const usedAfter = countUsed(dedupe([...held, entry]));
  const over = destination.data && !held.includes(entry) ? usedAfter - destination.data.limit : 0;
  const source = { profile: current.name, target, entries: [entry], exact: true };
  const send = (move: boolean) => transfer.mutate({ ...source, toProfile: to.profile, toTarget: to.target, move });
  const makeRoom = (
    <RoomButton profile={to.profile} target={to.target} operations={[{ action: 'add', content: entry }]} />
  );
  function choose(label: string) {
    setChosen(label);
    transfer.reset();
  }

  return (
    <Dialog title={t('title')} onClose={onClose}>
      <UserText className="rounded-lg bg-sunken px-3 py-2 leading-relaxed">{entry}</UserText>
      <Select label={t('to')} value={to.label} onValue={choose} options={places.map(({ label }) => label)} />
      <Loaded query={destination}>
        {({ entries, limit }) => (
          <UsageMeter
            label={to.label}
            heading={t('after')}
            entryChars={entries.map(({ chars }) => chars)}
            limit={limit}
            usedAfter={usedAfter}
          />
        )}
      </Loaded>
      {over > 0 && (
        <Notice tone="danger" action={makeRoom}>
          {t('noRoom', { count: over })}
        </Notice>
      )}
      {held.includes(entry) && !transfer.isPending && <Notice>{t('present', { place: to.label })}</Notice>}
      <ErrorNotice error={transfer.error} />
      <DialogActions>
        <Button disabled={transfer.isPending || over > 0 || held.includes(entry)} onClick={() => send(false)}>
          {t('copy')}
        </Button>
        <Button variant="primary" disabled={over > 0} busy={transfer.isPending} onClick={() => send(true)}>
          {t('move')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
