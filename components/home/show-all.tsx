import { ChevronDown, ChevronUp } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { cn } from '../lib/cn';
import { Button } from '../ui/button';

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
