import {
  ChevronDown,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleX,
  Minus,
  TriangleAlert,
} from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { cn } from '../lib/cn';
import { useErrorText } from '../lib/problems';
import { Button } from '../ui/button';
import { EvidenceList, type Diagnosis } from './evidence';

const LOOKS = {
  ok: [CircleCheck, 'text-success'],
  found: [CircleDot, 'text-accent'],
  none: [CircleDashed, 'text-muted'],
  warning: [TriangleAlert, 'text-warning'],
  problem: [CircleX, 'text-danger'],
  unknown: [CircleHelp, 'text-warning'],
  skipped: [Minus, 'text-muted'],
} as const;

interface CheckRowProps {
  check: Diagnosis['checks'][number];
  action?: ReactNode;
  startsOpen?: boolean;
  children?: ReactNode;
}

export function CheckRow({ check, action, startsOpen = false, children }: CheckRowProps) {
  const t = useTranslations('doctor');
  const errorText = useErrorText();
  const [isOpen, setOpen] = useState(startsOpen);
  const { id, status, code, values, problem, evidence } = check;
  const [Icon, colour] = LOOKS[status];
  return (
    <li className="flex gap-2.5 px-3.5 py-1.5">
      <Icon role="img" aria-hidden={false} aria-label={t(`statuses.${status}`)} className={cn('mt-1.5', colour)} />
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <div className="flex flex-wrap items-start gap-x-3">
          <span className="w-32 shrink-0 pt-1 font-medium max-sm:w-full">{t(`checks.${id}`)}</span>
          <p
            className={cn(
              'min-w-0 flex-1 basis-48 py-1 wrap-anywhere',
              action && 'max-sm:basis-full',
              colour === 'text-muted' && colour,
            )}
          >
            {t(`findings.${code}`, problem ? { ...values, reason: errorText(problem) } : values)}
          </p>
          {action}
          {evidence.length > 0 && !startsOpen && (
            <Button
              variant="ghost"
              size="icon"
              aria-label={t('showEvidence')}
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
            >
              <ChevronDown className={cn(isOpen && 'rotate-180')} />
            </Button>
          )}
        </div>
        <div className="flex flex-col gap-2 pb-1.5 empty:hidden sm:pl-35">
          {isOpen && <EvidenceList evidence={evidence} />}
          {children}
        </div>
      </div>
    </li>
  );
}
