import { ChevronRight, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { TONES, type Tone } from '../ui/tones';

interface AttentionRowProps {
  icon: LucideIcon;
  tone?: Tone;
  href: string;
  title: ReactNode;
  detail?: ReactNode;
}

/** One line of the Overview's "Needs you" list, which leads to where it is put right. */
export function AttentionRow({ icon: Icon, tone = 'warning', href, title, detail }: AttentionRowProps) {
  return (
    <li>
      <Link href={href} className="flex items-center gap-3 px-3.5 py-2.5 -outline-offset-2 hover:bg-sunken">
        <span className={`flex size-7 shrink-0 items-center justify-center rounded-md ${TONES[tone]}`}>
          <Icon />
        </span>
        <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2 wrap-anywhere">
          <span className="font-medium">{title}</span>
          {detail && <span className="text-[13px] text-muted">{detail}</span>}
        </span>
        <ChevronRight className="text-muted" />
      </Link>
    </li>
  );
}
