import type { Range } from '@/server/rules/sessions/search/fold';
import { splitAtMarks } from '@/server/rules/sessions/search/highlight';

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
