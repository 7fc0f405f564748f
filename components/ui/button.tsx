import { LoaderCircle } from 'lucide-react';
import type { ComponentProps } from 'react';
import { cn } from '../lib/cn';
import { Link } from './link';

const VARIANTS = {
  primary: 'bg-accent text-on-accent hover:opacity-90',
  secondary: 'border border-line-strong bg-surface hover:bg-sunken',
  ghost: 'text-muted hover:bg-sunken hover:text-fg',
  danger: 'border border-danger/40 bg-danger-soft text-danger hover:border-danger',
};
const SIZES = { md: 'h-8 px-3', sm: 'h-7 px-2.5 text-[13px]', icon: 'size-7' };

interface Look {
  variant?: keyof typeof VARIANTS;
  /** An "icon" button needs an aria-label, which also becomes its tooltip. */
  size?: keyof typeof SIZES;
}

function buttonClass({ variant = 'secondary', size = 'md' }: Look, className?: string): string {
  return cn(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap',
    'disabled:pointer-events-none disabled:opacity-50',
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

/**
 * While `busy` it ignores clicks but keeps the focus, which a disabled button would lose.
 * `once` ignores the second click of a double click, by which time another row's button may be under the pointer.
 */
export function Button({
  variant,
  size,
  busy,
  once,
  className,
  children,
  onClick,
  ...props
}: ComponentProps<'button'> & Look & { busy?: boolean; once?: boolean }) {
  return (
    <button
      type="button"
      title={props['aria-label']}
      aria-busy={busy || undefined}
      className={buttonClass({ variant, size }, cn(busy && '[&>svg:not(:first-child)]:hidden', className))}
      onClick={(event) => (busy || (once && event.detail > 1) ? event.preventDefault() : onClick?.(event))}
      {...props}
    >
      {busy && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, size, className, ...props }: ComponentProps<typeof Link> & Look) {
  return <Link className={buttonClass({ variant, size }, className)} {...props} />;
}
