import { useIsFetching } from '@tanstack/react-query';
import { ChevronDown, ChevronUp, CircleCheck, LoaderCircle } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { cn } from '../lib/cn';
import { GroupContext, URGENCIES, type Urgency } from '../shell/attention-row';
import { FEATURES } from '../shell/features';
import { Button } from '../ui/button';
import { Card } from '../ui/page';
import { ConfigRows, StoreRows, type Overview } from './home-rows';

export function NeedsYou({ overview }: { overview: Overview }) {
  const t = useTranslations('overview');
  const checking = useIsFetching({ predicate: ({ state }) => state.status === 'pending' }) > 0;
  return (
    <Card className="group/all overflow-hidden">
      {URGENCIES.map((urgency) => (
        <Group key={urgency} urgency={urgency}>
          <ConfigRows overview={overview} />
          {FEATURES.map(({ Attention }, index) => Attention && <Attention key={index} />)}
          <StoreRows profiles={overview.profiles} />
        </Group>
      ))}
      <p
        className={cn(
          '-mt-px flex items-center gap-2.5 border-t px-3.5 py-3 text-muted',
          !checking && 'group-has-[li]/all:hidden',
        )}
      >
        {checking ? <LoaderCircle className="animate-spin" /> : <CircleCheck className="text-success" />}
        {t(checking ? 'checking' : 'allWell')}
      </p>
    </Card>
  );
}

/** Only the stylesheet can count the rows, since each feature loads its own. Past six, it shows five. */
function Group({ urgency, children }: { urgency: Urgency; children: ReactNode }) {
  const t = useTranslations('overview');
  const [showsAll, setShowsAll] = useState(false);
  return (
    <div className="group -mt-px hidden has-[li]:block">
      <h3 className="border-y bg-sunken px-3.5 py-1 text-xs font-medium text-muted">{t(`groups.${urgency}`)}</h3>
      <ul className={cn('divide-y', !showsAll && '[&:has(>:nth-child(7))>:nth-child(n+6)]:hidden')}>
        <GroupContext value={urgency}>{children}</GroupContext>
      </ul>
      <ShowAll expanded={showsAll} onChange={setShowsAll} className="hidden group-has-[li:nth-child(7)]:flex" />
    </div>
  );
}

interface ShowAllProps {
  expanded: boolean;
  onChange: (expanded: boolean) => void;
  className?: string;
}

/** The last line of a card whose list is cut short. */
export function ShowAll({ expanded, onChange, className }: ShowAllProps) {
  const t = useTranslations('overview');
  return (
    <Button
      variant="ghost"
      aria-expanded={expanded}
      className={cn('flex w-full rounded-none text-[13px] -outline-offset-2', expanded && 'border-t', className)}
      onClick={() => onChange(!expanded)}
    >
      {t(expanded ? 'showFewer' : 'showAll')}
      {expanded ? <ChevronUp /> : <ChevronDown />}
    </Button>
  );
}
