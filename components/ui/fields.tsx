import { Search } from 'lucide-react';
import { Switch as RadixSwitch } from 'radix-ui';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { cn } from '../lib/cn';
import { isComposing } from '../lib/keyboard';

const CONTROL =
  'min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-fg placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-50 aria-invalid:border-danger';

export function Input({ className, ...props }: ComponentProps<'input'>) {
  return <input autoComplete="off" className={cn(CONTROL, 'h-8 w-full', className)} {...props} />;
}

/** Grows with its text. */
export function Textarea({ className, ...props }: ComponentProps<'textarea'>) {
  return (
    <textarea
      dir="auto"
      rows={3}
      className={cn(CONTROL, 'field-sizing-content block min-h-16 w-full py-1.5 leading-relaxed', className)}
      {...props}
    />
  );
}

export function Select({ className, ...props }: ComponentProps<'select'>) {
  return <select className={cn(CONTROL, 'h-8 max-w-full select-arrow pr-7', className)} {...props} />;
}

export function Checkbox({ label, className, ...props }: ComponentProps<'input'> & { label?: ReactNode }) {
  const box = <input type="checkbox" className={cn('size-4 shrink-0 accent-accent', className)} {...props} />;
  if (!label) return box;
  return (
    <label className="inline-flex items-center gap-2">
      {box}
      {label}
    </label>
  );
}

export function Switch(props: ComponentProps<typeof RadixSwitch.Root>) {
  return (
    <RadixSwitch.Root
      className="h-5 w-9 shrink-0 rounded-full bg-line-strong p-0.5 disabled:opacity-50 data-[state=checked]:bg-accent"
      {...props}
    >
      <RadixSwitch.Thumb className="block size-4 rounded-full bg-canvas transition-transform data-[state=checked]:translate-x-4" />
    </RadixSwitch.Root>
  );
}

/** Labels the one control inside it. */
export function Field({ label, hint, children }: { label: ReactNode; hint?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label className="flex flex-col gap-1">
        <span className="font-medium">{label}</span>
        {children}
      </label>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </div>
  );
}

/** The Enter that confirms an input method's candidate does not submit it. */
export function Form({
  onSubmit,
  className,
  ...props
}: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit: () => void }) {
  return (
    <form
      className={cn('flex flex-col gap-4', className)}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && isComposing(event)) event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      {...props}
    />
  );
}

type SearchInputProps = Omit<ComponentProps<'input'>, 'value' | 'onChange'> & {
  label: string;
  value: string;
  onValue: (value: string) => void;
};

/** For a value that lives in the URL. While it has the focus it keeps its own text, and reports no half-composed word. */
export function SearchInput({ label, value, onValue, className, ...props }: SearchInputProps) {
  const [typed, setTyped] = useState<string>();
  return (
    <div className={cn('relative min-w-0', className)}>
      <Search className="pointer-events-none absolute top-2 left-2.5 text-muted" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        className="pl-8"
        value={typed ?? value}
        onChange={(event) => {
          setTyped(event.target.value);
          if (!(event.nativeEvent as InputEvent).isComposing) onValue(event.target.value);
        }}
        onCompositionEnd={(event) => onValue(event.currentTarget.value)}
        onBlur={() => setTyped(undefined)}
        {...props}
      />
    </div>
  );
}
