import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, PropsWithChildren, ReactNode } from 'react';
import { cn } from '../lib/cn';

interface Heading {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

/** Every page's frame and its one h1. `wide` is for two columns. */
export function Page({ title, description, actions, wide, children }: PropsWithChildren<Heading & { wide?: boolean }>) {
  return (
    <div
      className={cn('mx-auto flex w-full flex-col gap-5 px-4 py-5 md:px-8 md:py-7', wide ? 'max-w-7xl' : 'max-w-4xl')}
    >
      <HeadingRow description={description} actions={actions}>
        <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
      </HeadingRow>
      {children}
    </div>
  );
}

export function Section({ title, description, actions, children }: PropsWithChildren<Heading>) {
  return (
    <section className="flex min-w-0 flex-col gap-2.5">
      <HeadingRow description={description} actions={actions}>
        <h2 className="font-semibold">{title}</h2>
      </HeadingRow>
      {children}
    </section>
  );
}

function HeadingRow({ description, actions, children }: PropsWithChildren<Omit<Heading, 'title'>>) {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
      <div className="min-w-0 flex-1 basis-52">
        {children}
        {description && <div className="mt-0.5 wrap-anywhere text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

export function Card({ className, ...props }: ComponentProps<'div'>) {
  return <div className={cn('min-w-0 rounded-lg border bg-surface', className)} {...props} />;
}

/** A card of `li` rows with a line between them. */
export function CardList({ className, ...props }: ComponentProps<'ul'>) {
  return <ul className={cn('min-w-0 divide-y rounded-lg border bg-surface', className)} {...props} />;
}

export function EmptyState({ icon: Icon, title, description, actions }: Heading & { icon: LucideIcon }) {
  return (
    <div className="flex flex-col items-center gap-1 rounded-lg border border-dashed border-line-strong px-6 py-10 text-center">
      <Icon className="mb-2 size-6 text-muted" />
      <p className="font-medium wrap-anywhere">{title}</p>
      {description && <p className="max-w-md text-muted">{description}</p>}
      {actions && <div className="mt-3 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
