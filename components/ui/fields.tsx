import { Search } from 'lucide-react';
import { RadioGroup, Switch as RadixSwitch } from 'radix-ui';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { cn } from '../lib/cn';
import { isComposing } from '../lib/keyboard';

const CONTROL =
  'min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-fg placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-50 aria-invalid:border-danger';

interface Labelled {
  /** Makes it a `Field`. */
  label?: ReactNode;
  hint?: ReactNode;
}

type TextProps<Tag extends 'input' | 'textarea'> = ComponentProps<Tag> &
  Labelled & { onValue?: (value: string) => void };

export function Input({ label, hint, onValue, className, ...props }: TextProps<'input'>) {
  return (
    <Field label={label} hint={hint}>
      <input
        autoComplete="off"
        className={cn(CONTROL, 'h-8 w-full', className)}
        onChange={({ target }) => onValue?.(target.value)}
        {...props}
      />
    </Field>
  );
}

export function FileInput({ onFile, ...labels }: Labelled & { onFile: (file?: File) => void }) {
  const className = 'h-auto py-1.5 file:mr-3 file:font-medium file:text-accent';
  return <Input type="file" className={className} onChange={({ target }) => onFile(target.files?.[0])} {...labels} />;
}

/** Grows with its text. */
export function Textarea({ label, hint, onValue, className, ...props }: TextProps<'textarea'>) {
  return (
    <Field label={label} hint={hint}>
      <textarea
        dir="auto"
        rows={3}
        className={cn(CONTROL, 'field-sizing-content block min-h-16 w-full py-1.5 leading-relaxed', className)}
        onChange={({ target }) => onValue?.(target.value)}
        {...props}
      />
    </Field>
  );
}

interface SelectProps<Value> extends ComponentProps<'select'>, Labelled {
  onValue?: (value: Value) => void;
  /** Listed after any children. Each is its own label, unless `labelOf` gives one. */
  options?: readonly Value[];
  labelOf?: (value: Value) => string;
}

export function Select<Value extends string = string>({
  label,
  hint,
  onValue,
  options,
  labelOf,
  className,
  children,
  ...props
}: SelectProps<Value>) {
  return (
    <Field label={label} hint={hint}>
      <select
        className={cn(CONTROL, 'h-8 max-w-full select-arrow pr-7', className)}
        onChange={({ target }) => onValue?.(target.value as Value)}
        {...props}
      >
        {children}
        {options?.map((value) => (
          <option key={value} value={value}>
            {labelOf?.(value) ?? value}
          </option>
        ))}
      </select>
    </Field>
  );
}

type CheckboxProps = ComponentProps<'input'> & { label?: ReactNode; onValue?: (checked: boolean) => void };

export function Checkbox({ label, onValue, ...props }: CheckboxProps) {
  const box = (
    <input
      type="checkbox"
      className="size-4 shrink-0 accent-accent"
      onChange={({ target }) => onValue?.(target.checked)}
      {...props}
    />
  );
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
function Field({ label, hint, children }: Labelled & { children: ReactNode }) {
  if (label === undefined) return children;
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
export function Form({ onSubmit, className, ...props }: ComponentProps<'form'> & { onSubmit: () => void }) {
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

const LOOKS = {
  segmented: {
    group: 'inline-flex max-w-full gap-0.5 self-start rounded-lg bg-sunken p-0.5',
    item: 'h-7 rounded-md px-2 sm:px-3 data-[state=checked]:bg-raised data-[state=checked]:shadow-sm',
  },
  tabs: {
    group: 'flex gap-5 overflow-x-auto border-b',
    item: 'h-9 border-b-2 border-transparent -outline-offset-2 data-[state=checked]:border-accent',
  },
};

export interface ChoicesProps<Value extends string> {
  label: string;
  value: Value;
  onValue: (value: Value) => void;
  options: readonly { value: Value; label: ReactNode }[];
}

/** One of a few, as a segmented control or as a page's tabs. Arrow keys move between them. */
export function Choices<Value extends string>({
  label,
  value,
  onValue,
  options,
  look = 'segmented',
}: ChoicesProps<Value> & { look?: keyof typeof LOOKS }) {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onValue(chosen as Value)}
      className={LOOKS[look].group}
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          className={`inline-flex items-center gap-1.5 font-medium whitespace-nowrap text-muted hover:text-fg data-[state=checked]:text-fg ${LOOKS[look].item}`}
        >
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
