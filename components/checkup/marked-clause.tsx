import { MarkedEntry } from '../memory/scan-marks';

/** An entry with the part that a judge went by picked out. */
export function MarkedClause({ text, clause = text }: { text: string; clause?: string }) {
  const start = text.indexOf(clause);
  if (start < 0 || clause.length >= text.length) return <MarkedEntry text={text} />;
  return (
    <>
      <MarkedEntry text={text.slice(0, start)} />
      <mark className="rounded-sm bg-accent-soft text-fg">
        <MarkedEntry text={clause} />
      </mark>
      <MarkedEntry text={text.slice(start + clause.length)} />
    </>
  );
}
