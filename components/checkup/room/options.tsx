import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { savedByMerge } from '@/server/rules/checkup/batch';
import { draftSkill, MAX_DESCRIPTION_CHARS } from '@/server/rules/checkup/skills';
import { hasUnspacedText } from '@/server/rules/providers/names';
import { STORES } from '@/server/rules/targets';
import { countChars, truncate } from '@/server/rules/text';
import { trpc } from '../../lib/api';
import { ScanWarning } from '../../memory/scan-marks';
import { Checkbox, Input, Select, Textarea } from '../../ui/fields';
import { Notice } from '../../ui/notice';
import { CardList } from '../../ui/page';
import { Badge, UserText } from '../../ui/text';
import { DroppedWords } from '../dropped-words';
import { BLANK, type Choices, type Option, type RoomPlan } from './use-choices';

interface OptionsProps {
  plan: RoomPlan;
  choices: Choices;
}

export function Proposals({ plan, choices }: OptionsProps) {
  const t = useTranslations('doctor.room');
  const proposals = [
    ...plan.merges.map((merge) => ({ ...BLANK, ...merge, kind: 'merge' as const })),
    ...plan.removals.map((removal) => ({ ...BLANK, ...removal, entries: [removal.entry], kind: 'remove' as const })),
    ...plan.skills.map((skill) => ({ ...BLANK, ...skill, entries: [skill.entry], kind: 'skill' as const })),
  ].filter(choices.isPossible);
  if (proposals.length === 0) return <p className="text-muted">{t('noProposals')}</p>;
  return (
    <CardList aria-label={t('proposals')}>
      {proposals.map((proposal) => {
        const { reason } = proposal;
        const option: Option = choices.withEdits(proposal);
        const saved = option.kind === 'merge' ? savedByMerge(option.entries, option.text.trim()) : proposal.saved;
        return (
          <li key={option.id} className="flex flex-col gap-2 p-3 **:scroll-mb-36">
            <div className="flex items-center justify-between gap-2 font-medium">
              <Checkbox
                label={t(`reasons.${reason === 'subject' || reason === 'conflict' ? 'duplicate' : reason}`)}
                checked={choices.isChosen(option.id)}
                onValue={(isOn) => (isOn ? choices.choose(option) : choices.drop(option.id))}
              />
              <Badge tone={saved > 0 ? 'success' : 'warning'}>
                {t(saved < 0 ? 'adds' : 'saves', { count: Math.abs(saved) })}
              </Badge>
            </div>
            <div className="flex flex-col gap-2 pl-6">
              <ul className="flex flex-col gap-1 text-[13px] text-muted">
                {option.entries.map((entry) => (
                  <li key={entry} dir="auto" className="border-l-2 border-line-strong pl-2.5 user-text">
                    {entry}
                  </li>
                ))}
              </ul>
              {'heldBy' in proposal && proposal.heldBy && (
                <p className="text-xs user-text text-muted">{t('heldBy', { entry: proposal.heldBy })}</p>
              )}
              <OptionFields option={option} plan={plan} choices={choices} />
            </div>
          </li>
        );
      })}
    </CardList>
  );
}

const OWN = 'entry:';
const ACTIONS = { '': 'keep', merge: 'shorten', skill: 'skill', provider: 'provider', remove: 'remove' } as const;
const KINDS = ['', 'merge', 'skill', 'provider', 'remove'] as const;

/** Any entry, longest first, to shorten, move or remove by choice. */
export function OtherEntries({ profile, plan, choices }: OptionsProps & { profile: string }) {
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
                {option && <OptionFields option={option} plan={plan} choices={choices} />}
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

/** The editable part of an option: a merge's text, or a skill's name and description. */
function OptionFields({ option, plan, choices }: OptionsProps & { option: Option }) {
  const t = useTranslations('doctor.room');
  const edit = (fields: Partial<Option>) => choices.choose({ ...option, ...fields });
  if (option.kind === 'merge') {
    return (
      <>
        <Textarea
          aria-label={t(option.entries.length > 1 ? 'mergedText' : 'shorterText')}
          rows={1}
          className="min-h-8"
          value={option.text}
          onValue={(value) => edit({ text: value })}
        />
        <DroppedWords entries={option.entries} text={option.text} />
        <ScanWarning text={option.text} />
      </>
    );
  }
  if (option.kind !== 'skill' || !choices.isChosen(option.id)) return null;
  const isTaken = plan.skillNames.includes(option.name);
  return (
    <div className="grid gap-2 text-[13px] sm:grid-cols-[14rem_1fr]">
      <Input
        label={t('skillName')}
        hint={isTaken && <span className="text-danger">{t('nameTaken')}</span>}
        aria-invalid={isTaken}
        value={option.name}
        onValue={(value) => edit({ name: value })}
      />
      <Input
        label={t('skillDescription')}
        hint={t('descriptionHint', { max: MAX_DESCRIPTION_CHARS })}
        maxLength={MAX_DESCRIPTION_CHARS}
        value={option.description}
        onValue={(value) => edit({ description: value })}
      />
    </div>
  );
}
