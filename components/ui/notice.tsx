import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '../lib/cn';
import { useErrorText } from '../lib/problems';
import { TONES, type Tone } from './tones';

const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = 'neutral', title, action, className, children }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={cn('flex flex-wrap items-center gap-x-3 gap-y-2 rounded-lg px-3 py-2', TONES[tone], className)}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2">
        <Icon className="mt-0.5" />
        <div className="min-w-0 flex-1 wrap-anywhere text-fg">
          {title && <p className="font-medium">{title}</p>}
          {children}
        </div>
      </div>
      {action && <div className="flex flex-wrap gap-2 text-fg">{action}</div>}
    </div>
  );
}

/** A failed call or a `Problem`, in the page's language. Nothing when there is none. */
export function ErrorNotice({ error, ...props }: Omit<NoticeProps, 'children'> & { error: unknown }) {
  const errorText = useErrorText();
  if (!error) return null;
  return (
    <Notice tone="danger" {...props}>
      {errorText(error)}
    </Notice>
  );
}
