import { useTranslations } from 'next-intl';
import { savedByMerge } from '@/server/rules/checkup/batch';
import { Checkbox } from '../../ui/fields';
import { CardList } from '../../ui/page';
import { Badge } from '../../ui/text';
import { OptionFields } from './option-fields';
import { BLANK, type Choices, type Option, type RoomPlan } from './use-choices';

export function Proposals({ plan, choices }: { plan: RoomPlan; choices: Choices }) {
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
              <OptionFields option={option} choices={choices} takenNames={plan.skillNames} />
            </div>
          </li>
        );
      })}
    </CardList>
  );
}
