import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { cn } from '../../lib/cn';
import { fieldsOf, resolve, typeLabel, type ApiDocument, type Schema, type SchemaField } from './document';

interface FieldListProps {
  document: ApiDocument;
  schema: Schema;
  /** A request marks what must be sent, and a response what may be absent. */
  side: 'request' | 'response';
}

export function FieldList({ schema, ...props }: FieldListProps) {
  return (
    <ul className="flex flex-col gap-1.5">
      {fieldsOf(props.document, schema).map((field) => (
        <FieldRow key={field.name} field={field} {...props} />
      ))}
    </ul>
  );
}

function FieldRow({ field, ...props }: Omit<FieldListProps, 'schema'> & { field: SchemaField }) {
  const t = useTranslations('agents.reference');
  const [open, setOpen] = useState(false);
  const { description, default: fallback } = resolve(props.document, field.schema);
  const isRequest = props.side === 'request';
  return (
    <li className="grid items-baseline gap-x-3 sm:grid-cols-[11rem_1fr]">
      <span className="min-w-0 wrap-anywhere">
        {fieldsOf(props.document, field.schema).length > 0 ? (
          <button
            type="button"
            aria-expanded={open}
            className="font-mono text-[12.5px] text-accent"
            onClick={() => setOpen(!open)}
          >
            {field.name}
            <ChevronRight className={cn('inline size-3.5!', open && 'rotate-90')} />
          </button>
        ) : (
          <code className="font-mono text-[12.5px]">{field.name}</code>
        )}
      </span>
      <div className="flex min-w-0 flex-wrap items-baseline gap-x-2 text-[13px] wrap-anywhere">
        <code className="font-mono text-xs text-muted">{typeLabel(field.schema)}</code>
        {isRequest && field.required && <span className="text-xs text-warning">{t('required')}</span>}
        {!isRequest && !field.required && <span className="text-xs text-muted">{t('optional')}</span>}
        {isRequest && fallback !== undefined && (
          <span className="text-xs text-muted">{t('default', { value: JSON.stringify(fallback) })}</span>
        )}
        {description && <span lang="en">{description}</span>}
      </div>
      {open && (
        <div className="mt-1.5 border-l pl-3 sm:col-span-2">
          <FieldList schema={field.schema} {...props} />
        </div>
      )}
    </li>
  );
}
