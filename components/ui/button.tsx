import { LoaderCircle, type LucideIcon } from 'lucide-react';
import NextLink from 'next/link';
import { useContext, type ComponentProps } from 'react';
import { cn } from '../lib/cn';
import { ConnectedContext, useNavigate } from '../lib/navigate';
import { noteMoveTo } from '../lib/url-state';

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

export interface ButtonProps extends ComponentProps<'button'>, Look {
  icon?: LucideIcon;
  /** It ignores clicks but keeps the focus, which a disabled button would lose. */
  busy?: boolean;
  /** Ignores the second click of a double click, by which time another button may be under the pointer. */
  once?: boolean;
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

export function Button({ variant, size, icon: Icon, busy, once, className, children, onClick, ...props }: ButtonProps) {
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
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button variant="ghost" size="icon" aria-label={label} {...props} />;
}

export function ButtonLink({ variant, size, className, ...props }: ComponentProps<typeof Link> & Look) {
  return <Link className={buttonClass({ variant, size }, className)} {...props} />;
}

/** Never prefetches: no page is static, and those requests would hold up the data that the page waits for. */
export function Link(props: ComponentProps<typeof NextLink> & { href: string }) {
  const connected = useContext(ConnectedContext);
  const navigate = useNavigate();
  function onNavigate(event: { preventDefault(): void }) {
    if (connected) return noteMoveTo(props.href);
    event.preventDefault();
    navigate(props.href);
  }
  return <NextLink prefetch={false} onNavigate={onNavigate} {...props} />;
}
