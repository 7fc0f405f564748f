import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { cleanEntry } from '@/server/rules/memory/entries';
import { countChars, truncate } from '@/server/rules/text';
import { EntryChanges } from '../memory/text-diff';
import { Checkbox, Select, Textarea } from '../ui/fields';
import { Caption } from '../ui/text';
import { aimPart, needsAim, type Part } from './amendment';
import { asProposed } from './record-parts';

const OPTION_CHARS = 70;

interface PartEditorProps {
  part: Part;
  entries: readonly string[];
  closest: readonly string[];
  canSkip: boolean;
  onChange: (part: Part) => void;
}

export function PartEditor({ part, entries, closest, canSkip, onChange }: PartEditorProps) {
  const t = useTranslations('pending.editor');
  const tPending = useTranslations('pending');
  const { action, aim, text, missed, skipped } = part;
  // An entry can also change while it is being edited. The text is kept, and needs a new aim.
  const [choosesAim, setChoosesAim] = useState(missed !== undefined);
  if (!choosesAim && needsAim(part, entries)) setChoosesAim(true);

  return (
    <div className="flex flex-col gap-2">
      {missed && (
        <>
          <Caption>{tPending('asProposed')}</Caption>
          <EntryChanges changes={[asProposed(missed)]} />
        </>
      )}
      {choosesAim && !skipped && <AimSelect part={part} entries={entries} closest={closest} onChange={onChange} />}
      {action === 'remove' && !choosesAim && <EntryChanges changes={[{ before: aim }]} />}
      {action !== 'remove' && (
        <Textarea
          label={t(action === 'add' ? 'newEntry' : 'newText')}
          hint={t('chars', { count: countChars(cleanEntry(text)) })}
          disabled={skipped}
          value={text}
          onValue={(value) => onChange({ ...part, text: value })}
        />
      )}
      {canSkip && (
        <Checkbox
          label={t('skip')}
          checked={skipped ?? false}
          onValue={(isOn) => onChange({ ...part, skipped: isOn })}
        />
      )}
    </div>
  );
}

function AimSelect({ part, entries, closest, onChange }: Omit<PartEditorProps, 'canSkip'>) {
  const t = useTranslations('pending.editor');
  const index = part.aim === undefined ? -1 : entries.indexOf(part.aim);
  const options = (texts: readonly string[]) =>
    texts.map((entry) => (
      <option key={entry} value={entries.indexOf(entry)}>
        {truncate(entry, OPTION_CHARS)}
      </option>
    ));
  function choose(value: string) {
    const entry = entries[Number(value)];
    onChange(entry === undefined ? { ...part, action: 'add', aim: undefined } : aimPart(part, entry));
  }
  return (
    <Select
      label={t(part.action === 'remove' ? 'aimRemove' : 'aim')}
      className="w-full"
      value={part.action === 'add' ? 'new' : index}
      onValue={(value) => choose(value)}
    >
      <option value={-1} disabled>
        {t('chooseAim')}
      </option>
      {closest.length > 0 && <optgroup label={t('closest')}>{options(closest)}</optgroup>}
      {part.action !== 'remove' && <option value="new">{t('asNew')}</option>}
      <optgroup label={t('otherEntries')}>{options(entries.filter((entry) => !closest.includes(entry)))}</optgroup>
    </Select>
  );
}
