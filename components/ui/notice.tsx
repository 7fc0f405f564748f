import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { cn } from '../lib/cn';
import { useErrorText, useSteadyError } from '../lib/problems';
import { Button, ButtonLink, type ButtonProps } from './button';
import { TONES, type Tone } from './text';

const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

export type NoticeButton = ButtonProps & { label: string; href?: string };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  /** The usual action: one small button, or a link if it has an `href`. */
  button?: false | NoticeButton;
  className?: string;
  children?: ReactNode;
}

export function Notice({
  tone = 'neutral',
  title,
  button,
  action = button && toButton(button),
  className,
  children,
}: NoticeProps) {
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

function toButton({ label, href, ...props }: NoticeButton) {
  if (href === undefined)
    return (
      <Button size="sm" {...props}>
        {label}
      </Button>
    );
  return (
    <ButtonLink size="sm" href={href}>
      {label}
    </ButtonLink>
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

interface QueryState<Data> {
  data: Data | undefined;
  error: unknown;
  refetch: () => unknown;
}

/** A query's loading and error states. If a reload fails, what was loaded stays under the error. */
export function Loaded<Data>({ query, children }: { query: QueryState<Data>; children: (data: Data) => ReactNode }) {
  const t = useTranslations('common');
  const error = useSteadyError(query);
  return (
    <>
      <ErrorNotice error={error} button={{ label: t('retry'), onClick: () => void query.refetch() }} />
      {query.data !== undefined ? children(query.data) : !error && <Skeleton />}
    </>
  );
}

export function Skeleton({ rows = 3 }: { rows?: number }) {
  const t = useTranslations('common');
  return (
    <div role="status" aria-label={t('loading')} className="flex animate-pulse flex-col gap-2">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="h-14 rounded-lg bg-sunken" />
      ))}
    </div>
  );
}

interface PagedQuery {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => Promise<unknown>;
}

export function LoadMore({ query, children }: { query: PagedQuery; children: ReactNode }) {
  if (!query.hasNextPage) return null;
  return (
    <Button className="self-center" busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
      {children}
    </Button>
  );
}
