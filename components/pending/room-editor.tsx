import { Scissors, Trash2, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { cleanEntry } from '@/server/rules/memory/entries';
import { countChars } from '@/server/rules/text';
import { cn } from '../lib/cn';
import { IconButton } from '../ui/button';
import { Textarea } from '../ui/fields';
import { Caption, UserText } from '../ui/text';
import type { Amendment } from './amendment';

interface RoomEditorProps {
  entries: readonly string[];
  room: Amendment['room'];
  onChange: (room: Amendment['room']) => void;
}

/** The store's other entries, longest first, to shorten or remove in the same batch. */
export function RoomEditor({ entries, room, onChange }: RoomEditorProps) {
  const t = useTranslations('pending.room');
  function change(entry: string, text: string | null | undefined) {
    const next = new Map(room);
    if (text === undefined) next.delete(entry);
    else next.set(entry, text);
    onChange(next);
  }
  if (entries.length === 0) return null;
  return (
    <div className="flex flex-col gap-1.5">
      <Caption>{t('about')}</Caption>
      <ul aria-label={t('title')} className="max-h-80 divide-y overflow-y-auto rounded-md border">
        {entries
          .toSorted((a, b) => countChars(b) - countChars(a))
          .map((entry) => (
            <RoomRow key={entry} entry={entry} text={room.get(entry)} onChange={(text) => change(entry, text)} />
          ))}
      </ul>
    </div>
  );
}

interface RoomRowProps {
  entry: string;
  /** The shortened text, null for a removal, or undefined if the entry is left as it is. */
  text: string | null | undefined;
  onChange: (text: string | null | undefined) => void;
}

function RoomRow({ entry, text, onChange }: RoomRowProps) {
  const t = useTranslations('pending.room');
  const isTouched = text !== undefined;
  return (
    <li className="flex items-start gap-1 py-1.5 pr-1.5 pl-2.5">
      {typeof text === 'string' ? (
        <Textarea
          autoFocus
          aria-label={t('shortened')}
          className="flex-1"
          value={text}
          onValue={(value) => onChange(value)}
        />
      ) : (
        <UserText className={cn('line-clamp-3 min-w-0 flex-1 pt-1', isTouched && 'text-muted line-through')}>
          {entry}
        </UserText>
      )}
      <span className="w-9 shrink-0 text-right text-xs leading-7 text-muted tabular-nums">
        {text === null ? 0 : countChars(cleanEntry(text ?? entry))}
      </span>
      <IconButton icon={Scissors} label={t('shorten')} disabled={isTouched} onClick={() => onChange(entry)} />
      <IconButton
        icon={isTouched ? Undo2 : Trash2}
        label={t(isTouched ? 'keep' : 'remove')}
        onClick={() => onChange(isTouched ? undefined : null)}
      />
    </li>
  );
}
