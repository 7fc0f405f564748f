import { Copy } from 'lucide-react';
import { useFormatter, useNow, useTranslations } from 'next-intl';
import type { ComponentProps, ReactNode } from 'react';
import { toast } from 'sonner';
import { cn } from '../lib/cn';
import { IconButton } from './button';

export const TONES = {
  neutral: 'bg-sunken text-muted',
  accent: 'bg-accent-soft text-accent',
  success: 'bg-success-soft text-success',
  warning: 'bg-warning-soft text-warning',
  danger: 'bg-danger-soft text-danger',
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = 'neutral', className, ...props }: ComponentProps<'span'> & { tone?: Tone }) {
  return (
    <span
      className={cn(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium whitespace-nowrap tabular-nums [&>svg]:size-3',
        TONES[tone],
        className,
      )}
      {...props}
    />
  );
}

export function Kbd({ className, ...props }: ComponentProps<'kbd'>) {
  return (
    <kbd
      className={cn('rounded border border-current/25 px-1 font-sans text-[11px] leading-4 max-md:hidden', className)}
      {...props}
    />
  );
}

/** Stored text, in its own direction and with its own line breaks. */
export function UserText({ className, ...props }: ComponentProps<'p'>) {
  return <p dir="auto" className={cn('user-text', className)} {...props} />;
}

/** A few words over the thing that they name. */
export function Caption({ children }: { children: ReactNode }) {
  return <p className="text-xs font-medium wrap-anywhere text-muted">{children}</p>;
}

export function CopyButton({ text, className }: { text: string; className?: string }) {
  const t = useTranslations('common');
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      toast.success(t('copied'));
    } catch {
      toast.error(t('copyFailed'));
    }
  }
  return <IconButton icon={Copy} label={t('copy')} className={className} onClick={() => void copy()} />;
}

/** Exact text, such as a command or a prompt, with a button that copies it. */
export function CodeBlock({ text, className }: { text: string; className?: string }) {
  return (
    <div className={cn('relative min-w-0 rounded-lg border bg-sunken', className)}>
      <pre className="p-3 pr-11 font-mono text-[12.5px] leading-relaxed user-text">{text}</pre>
      <CopyButton text={text} className="absolute top-2 right-2" />
    </div>
  );
}

const MINUTE_MS = 60_000;

/** "3 hours ago", with the exact time as its tooltip. Takes an ISO string or milliseconds. */
export function RelativeTime({ at }: { at: string | number }) {
  const t = useTranslations('common');
  const format = useFormatter();
  const now = useNow({ updateInterval: MINUTE_MS });
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return <span>{t('unknown')}</span>;
  return (
    <time
      dateTime={date.toISOString()}
      title={format.dateTime(date, { dateStyle: 'medium', timeStyle: 'medium' })}
      className="whitespace-nowrap"
    >
      {Math.abs(now.getTime() - date.getTime()) <= MINUTE_MS
        ? t('justNow')
        : spaceDigits(format.relativeTime(date, now))}
    </time>
  );
}

/** Our Chinese has a space between a digit and a character, and Intl's has none. */
function spaceDigits(text: string): string {
  return text.replace(/(\d)(\p{Script=Han})/u, '$1 $2');
}
