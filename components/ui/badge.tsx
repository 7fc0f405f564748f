import type { ComponentProps } from 'react';
import { cn } from '../lib/cn';
import { TONES, type Tone } from './tones';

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
