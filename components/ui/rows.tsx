import { Fragment, type ComponentProps, type ReactNode } from 'react';
import { cn } from '../lib/cn';
import { Switch } from './fields';
import { Loaded } from './notice';
import { Section } from './page';

/** A small, quiet remark. */
export function Note({ className, ...props }: ComponentProps<'p'>) {
  return <p className={cn('text-[13px] text-muted', className)} {...props} />;
}

export function Mono({ className, ...props }: ComponentProps<'code'>) {
  return <code className={cn('font-mono text-[12.5px] wrap-anywhere', className)} {...props} />;
}

/** A row of a `CardList`: a name and a line about it, then its controls, which wrap under them on a phone. */
export function Row({ title, detail, children }: { title: ReactNode; detail: ReactNode; children?: ReactNode }) {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">{title}</p>
        <Note>{detail}</Note>
      </div>
      {children}
    </li>
  );
}

export function SwitchRow({
  label,
  about,
  ...props
}: ComponentProps<typeof Switch> & { label: string; about: ReactNode }) {
  return (
    <label className="flex items-center justify-between gap-4">
      <span className="min-w-0">
        <span className="block font-medium">{label}</span>
        <span className="block text-[13px] text-muted">{about}</span>
      </span>
      <Switch {...props} />
    </label>
  );
}

/** Labels with their values. One whose value is empty is left out. */
export function Facts({ facts, className }: { facts: [label: string, value: ReactNode][]; className?: string }) {
  return (
    <dl className={cn('grid grid-cols-[max-content_minmax(0,1fr)] gap-x-5 gap-y-1.5', className)}>
      {facts
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt className="text-muted">{label}</dt>
            <dd className="user-text">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

/** A section that shows one query. */
export function LoadedSection<Data>({
  query,
  children,
  ...heading
}: Omit<ComponentProps<typeof Section>, 'children'> & ComponentProps<typeof Loaded<Data>>) {
  return (
    <Section {...heading}>
      <Loaded query={query}>{children}</Loaded>
    </Section>
  );
}
