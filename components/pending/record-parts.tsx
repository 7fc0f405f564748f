import { BookOpen, FileQuestion, Layers, Minus, Pencil, Plus, type LucideIcon } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { EntryChange } from '@/server/rules/memory/changes';
import type { Operation } from '@/server/rules/memory/payload';
import { STORES } from '@/server/rules/targets';
import { hermesOrigin } from '@/server/rules/write-origin';
import { cn } from '../lib/cn';
import { EntryChanges } from '../memory/text-diff';
import { FileDiffs } from '../skills/file-diffs';
import { Badge, Caption, CodeBlock, RelativeTime, type Tone } from '../ui/text';
import type { Item, StagedRecord } from './items';

export const STATUS_TONES: Record<Item['status'], Tone> = {
  ready: 'success',
  stale: 'neutral',
  over_budget: 'warning',
  blocked: 'danger',
  unsupported: 'neutral',
  invalid: 'danger',
};

const ICONS = {
  add: Plus,
  patch: Pencil,
  replace: Pencil,
  remove: Minus,
  batch: Layers,
  skill: BookOpen,
  unknown: FileQuestion,
} satisfies Record<string, LucideIcon>;

const AGENT_PREFIX = 'agent:';

function kindOf({ operations, skillWrites }: StagedRecord): keyof typeof ICONS {
  if (skillWrites.length > 0) return 'skill';
  return operations.length > 1 ? 'batch' : (operations[0]?.action ?? 'unknown');
}

export function StatusBadge({ status, isEdited }: Pick<Item, 'status'> & { isEdited?: boolean }) {
  const t = useTranslations('pending');
  if (isEdited) return <Badge tone="accent">{t('editing')}</Badge>;
  return <Badge tone={STATUS_TONES[status]}>{t(`status.${status}`)}</Badge>;
}

export function RecordIcon({ record }: { record: StagedRecord }) {
  const Icon = ICONS[kindOf(record)];
  return <Icon className="text-muted" />;
}

/** What the record does, such as "Replace an entry in MEMORY.md". */
export function RecordTitle({ record }: { record: StagedRecord }) {
  const t = useTranslations('pending');
  const { target, operations, skillWrites } = record;
  const [write, ...others] = skillWrites;
  if (write && others.length === 0) return <SkillWriteTitle write={write} />;
  const count = operations.length + skillWrites.length;
  return t(`kind.${kindOf(record)}`, { file: target ? STORES[target].fileName : '', count });
}

interface RecordMetaProps {
  record: StagedRecord;
  at: string;
  /** Where no title names the file. */
  withTarget?: boolean;
  className?: string;
}

/** The record's origin and age on one line. */
export function RecordMeta({ record, at, withTarget, className }: RecordMetaProps) {
  const t = useTranslations('pending');
  const { origin, subsystem, target } = record;
  const place = subsystem === 'skills' ? t('skill') : target && STORES[target].fileName;
  const known = origin === 'unknown' ? origin : hermesOrigin(origin);
  let source = known ? t(`origin.${known}`) : origin;
  if (origin.startsWith(AGENT_PREFIX)) source = t('origin.agent', { name: origin.slice(AGENT_PREFIX.length) });
  return (
    <span className={cn('flex min-w-0 gap-1 text-xs whitespace-nowrap text-muted', className)}>
      {withTarget && place && <span>{place} ·</span>}
      <span className="truncate">{source}</span>·<RelativeTime at={at} />
    </span>
  );
}

interface RecordBodyProps {
  record: StagedRecord & Pick<Item, 'files'>;
  changes?: readonly EntryChange[];
}

/** Whole entries where they are known, and otherwise what the record itself says. */
export function RecordBody({ record, changes = [] }: RecordBodyProps) {
  const { operations, skillWrites, raw, files } = record;
  if (files?.length) return <FileDiffs files={files} />;
  if (changes.length > 0) return <EntryChanges changes={changes} />;
  if (raw) return <CodeBlock text={raw} />;
  if (operations.length > 0) return <EntryChanges changes={operations.map(asProposed)} />;
  return skillWrites.map((write, index) => (
    <div key={index} className="flex flex-col gap-1.5">
      {skillWrites.length > 1 && (
        <Caption>
          <SkillWriteTitle write={write} />
        </Caption>
      )}
      <EntryChanges className="font-mono text-[12.5px]" changes={(write.before ?? write.after) ? [write] : []} />
    </div>
  ));
}

export function asProposed({ action, content = '', old_text = '', matched_entry }: Operation): EntryChange {
  if (action === 'add') return { after: content };
  const before = matched_entry ?? old_text;
  if (action === 'remove') return { before };
  return { before, after: action === 'patch' ? before.replace(old_text, () => content) : content };
}

function SkillWriteTitle({ write: { action, name, filePath = 'SKILL.md' } }: { write: Item['skillWrites'][number] }) {
  const t = useTranslations('pending.skillAction');
  return t(action, { name, file: filePath });
}
