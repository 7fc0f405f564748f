import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { draftSkill } from '@/server/rules/checkup/skills';
import { hasUnspacedText } from '@/server/rules/providers/names';
import { STORES } from '@/server/rules/targets';
import { countChars, truncate } from '@/server/rules/text';
import { trpc } from '../../lib/api';
import { Select } from '../../ui/fields';
import { Notice } from '../../ui/notice';
import { CardList } from '../../ui/page';
import { UserText } from '../../ui/text';
import { OptionFields } from './option-fields';
import type { Choices, Option, RoomPlan } from './use-choices';

const OWN = 'entry:';
const ACTIONS = { '': 'keep', merge: 'shorten', skill: 'skill', provider: 'provider', remove: 'remove' } as const;
const KINDS = ['', 'merge', 'skill', 'provider', 'remove'] as const;

/** Any entry, longest first, to shorten, move or remove by choice. */
export function OtherEntries({ profile, plan, choices }: { profile: string; plan: RoomPlan; choices: Choices }) {
  const t = useTranslations('doctor.room');
  const providerText = useTranslations('providers.move');
  const [isOpen, setOpen] = useState(plan.merges.length + plan.removals.length + plan.skills.length === 0);
  const { data: move } = useQuery(trpc.providers.moveOffer.queryOptions({ profile }));
  const spokenFor = choices.chosen.flatMap(({ id, entries }) => (id.startsWith(OWN) ? [] : entries));
  const entries = choices.free
    .filter((entry) => !spokenFor.includes(entry))
    .sort((a, b) => countChars(b) - countChars(a));
  const takenNames = [...plan.skillNames, ...choices.chosen.map(({ name }) => name)];

  const kinds = KINDS.filter((kind) => kind !== 'provider' || move?.available);

  function choose(entry: string, kind: Option['kind'] | '') {
    const id = OWN + entry;
    const fresh: Option = { id, kind: 'remove', entries: [entry], text: entry, ...draftSkill(entry, takenNames) };
    if (kind === '') choices.drop(id);
    else choices.choose({ ...choices.withEdits(fresh), kind });
  }

  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="cursor-pointer font-medium">{t(move?.available ? 'byHandOrProvider' : 'byHand')}</summary>
      {isOpen && (
        <CardList className="mt-2 **:scroll-mb-36">
          {entries.map((entry) => {
            const option = choices.chosen.find(({ id }) => id === OWN + entry);
            return (
              <li key={entry} className="flex flex-col gap-2 px-3 py-2">
                <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
                  <UserText className="line-clamp-3 min-w-0 flex-1 basis-56 text-[13px]">{entry}</UserText>
                  <span className="text-xs text-muted tabular-nums">{countChars(entry)}</span>
                  <Select
                    aria-label={t('whatToDo', { entry: truncate(entry, 40) })}
                    value={option?.kind ?? ''}
                    onValue={(kind) => choose(entry, kind)}
                    options={kinds}
                    labelOf={(kind) => t(`actions.${ACTIONS[kind]}`)}
                  />
                </div>
                {option && <OptionFields option={option} choices={choices} takenNames={plan.skillNames} />}
                {option?.kind === 'provider' && move?.missesChinese && hasUnspacedText(entry) && (
                  <Notice tone="warning">{providerText('chinese', { file: STORES[plan.target].fileName })}</Notice>
                )}
                {option?.kind === 'provider' && (
                  <p className="text-xs text-muted">
                    {t(move?.leavesMachine ? 'toRemoteProvider' : 'toProvider', { name: move?.title ?? '' })}
                  </p>
                )}
              </li>
            );
          })}
        </CardList>
      )}
    </details>
  );
}
