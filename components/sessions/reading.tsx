import { ChevronRight } from 'lucide-react';
import { createContext, useContext, useMemo, type ReactNode } from 'react';
import type { Range } from '@/server/rules/sessions/search/fold';
import { splitAtMarks, type Matcher } from '@/server/rules/sessions/search/highlight';
import { cn } from '../lib/cn';
import type { Excerpt } from './types';

/** What every row of an open transcript shares. */
interface Reading {
  profile: string;
  sessionId: string;
  matcher?: Matcher;
  onRemember: (note: Excerpt) => void;
  /** The rest of a clipped message has come. */
  onWhole: (messageId: number) => void;
  toggled: Record<string, boolean | undefined>;
  toggle: (key: string, isOpen: boolean) => void;
}

export const ReadingContext = createContext<Reading | undefined>(undefined);

export function useReading(): Reading {
  const reading = useContext(ReadingContext);
  if (!reading) throw new Error('useReading is for the rows of a transcript.');
  return reading;
}

export function Found({ text }: { text: string }) {
  const { matcher } = useReading();
  const marks = useMemo(() => matcher?.(text).marks ?? [], [matcher, text]);
  return <Marked text={text} marks={marks} />;
}

export function Code({ text }: { text: string }) {
  return (
    <pre className="rounded-md border bg-sunken px-2.5 py-2 font-mono text-[12.5px] leading-relaxed user-text">
      <Found text={text} />
    </pre>
  );
}

interface FoldProps {
  name: string;
  label: string;
  /** One line of it, shown while it is folded. */
  glimpse: string;
  opensItself?: boolean;
  children: ReactNode;
}

export function Fold({ name, label, glimpse, opensItself = false, children }: FoldProps) {
  const { toggled, toggle } = useReading();
  const isOpen = toggled[name] ?? opensItself;
  return (
    <div className="flex flex-col gap-1.5">
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex h-6 min-w-0 items-center gap-1.5 rounded text-left text-[13px] text-muted select-none hover:text-fg"
        onClick={() => toggle(name, !isOpen)}
      >
        <ChevronRight className={cn(isOpen && 'rotate-90')} />
        <span className="max-w-[70%] shrink-0 truncate font-medium">{label}</span>
        {!isOpen && <span className="truncate font-mono text-xs">{glimpse.slice(0, 200)}</span>}
      </button>
      {isOpen && children}
    </div>
  );
}

/** Stored text, always as text, with what a search matched picked out. */
export function Marked({ text, marks }: { text: string; marks: readonly Range[] }) {
  return splitAtMarks(text, marks).map((part, place) =>
    part.marked ? (
      <mark key={place} className="rounded-xs bg-warning-fill/35 text-fg">
        {part.text}
      </mark>
    ) : (
      part.text
    ),
  );
}
