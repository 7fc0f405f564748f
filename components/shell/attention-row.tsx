import { ChevronRight, type LucideIcon } from 'lucide-react';
import { createContext, useContext, type ReactNode } from 'react';
import { Link } from '../ui/button';
import { TONES } from '../ui/text';

/** Most urgent first: something is broken, a decision waits, or it is worth a look. */
export const URGENCIES = ['danger', 'accent', 'warning'] as const;
export type Urgency = (typeof URGENCIES)[number];

/** Each group renders every feature's rows and keeps its own, so the order is the same for the eye and the keyboard. */
export const GroupContext = createContext<Urgency | undefined>(undefined);

interface AttentionRowProps {
  icon: LucideIcon;
  tone?: Urgency;
  /** Absent when it cannot be put right in memdesk. */
  href?: string;
  title: ReactNode;
  detail?: ReactNode;
}

/** One line of the Overview's "Needs you" list, which leads to where it is put right. */
export function AttentionRow({ icon: Icon, tone = 'warning', href, title, detail }: AttentionRowProps) {
  if (useContext(GroupContext) !== tone) return null;
  const content = (
    <>
      <span className={`flex size-7 shrink-0 items-center justify-center rounded-md ${TONES[tone]}`}>
        <Icon />
      </span>
      <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2 wrap-anywhere max-sm:flex-col">
        <span className="font-medium">{title}</span>
        {detail && <span className="text-[13px] text-muted">{detail}</span>}
      </span>
    </>
  );
  const layout = 'flex items-center gap-3 px-3.5 py-2';
  if (href === undefined) return <li className={layout}>{content}</li>;
  return (
    <li>
      <Link href={href} className={`${layout} -outline-offset-2 hover:bg-sunken`}>
        {content}
        <ChevronRight className="text-muted" />
      </Link>
    </li>
  );
}
