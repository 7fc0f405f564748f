import { RadioGroup } from 'radix-ui';
import type { ReactNode } from 'react';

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

interface ChoicesProps<Value extends string> {
  label: string;
  value: Value;
  onValue: (value: Value) => void;
  options: readonly { value: Value; label: ReactNode }[];
  look?: keyof typeof LOOKS;
}

/** One of a few, as a segmented control or as a page's tabs. Arrow keys move between them. */
export function Choices<Value extends string>({
  label,
  value,
  onValue,
  options,
  look = 'segmented',
}: ChoicesProps<Value>) {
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
