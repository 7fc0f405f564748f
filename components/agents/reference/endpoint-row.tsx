import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { cn } from '../../lib/cn';
import { useProfile } from '../../lib/profile';
import { useUrlParam } from '../../lib/url-state';
import { Mono } from '../../ui/rows';
import { Badge, CodeBlock } from '../../ui/text';
import { exampleCall, fieldsOf, resolve, typeLabel, type ApiDocument, type Endpoint, type Schema } from './document';

interface EndpointProps {
  document: ApiDocument;
  endpoint: Endpoint;
  baseUrl: string;
}

const METHOD_COLOURS: Record<string, string | undefined> = { GET: 'text-success', DELETE: 'text-danger' };
const PARTS = ['inPath', 'inQuery', 'body', 'response'] as const;

export function EndpointRow(props: EndpointProps) {
  const t = useTranslations('agents.reference');
  const [chosen, choose] = useUrlParam('route');
  const { id, method, path, summary, access } = props.endpoint;
  const open = chosen === id;
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        className="flex w-full items-start gap-2.5 px-3.5 py-2 text-left -outline-offset-2 hover:bg-sunken"
        onClick={() => choose(open ? undefined : id)}
      >
        <span
          className={cn(
            'w-12 shrink-0 font-mono text-xs leading-5 font-semibold',
            METHOD_COLOURS[method] ?? 'text-accent',
          )}
        >
          {method}
        </span>
        <span className="flex min-w-0 flex-1 flex-col">
          <Mono className="leading-5">{path}</Mono>
          <span lang="en" className="text-[13px] text-muted">
            {summary}
          </span>
        </span>
        {access === 'public' && <Badge>{t('noToken')}</Badge>}
        <ChevronRight className={cn('mt-0.5 text-muted', open && 'rotate-90')} />
      </button>
      {open && <EndpointDetails {...props} />}
    </li>
  );
}

function EndpointDetails({ document, endpoint, baseUrl }: EndpointProps) {
  const t = useTranslations('agents.reference');
  const profile = useProfile();
  return (
    <div ref={reveal} className="flex flex-col gap-4 border-t px-3.5 py-3">
      <CodeBlock text={exampleCall(document, endpoint, baseUrl, profile)} />
      {PARTS.map((part) => {
        const schema = endpoint[part];
        if (!schema || fieldsOf(document, schema).length === 0) return null;
        return (
          <div key={part} className="flex flex-col gap-1.5">
            <h3 className="text-xs font-semibold text-muted">{t(`parts.${part}`)}</h3>
            <FieldList document={document} schema={schema} side={part === 'response' ? 'response' : 'request'} />
          </div>
        );
      })}
    </div>
  );
}

/** A link may name a route far down the page, and closing the one above moves this one. */
function reveal(details: HTMLElement | null): void {
  details?.previousElementSibling?.scrollIntoView({ block: 'nearest' });
}

interface FieldListProps {
  document: ApiDocument;
  schema: Schema;
  /** A request marks what must be sent, and a response what may be absent. */
  side: 'request' | 'response';
}

function FieldList(props: FieldListProps) {
  return (
    <ul className="flex flex-col gap-1.5">
      {fieldsOf(props.document, props.schema).map((field) => (
        <FieldRow key={field.name} {...props} {...field} />
      ))}
    </ul>
  );
}

function FieldRow(props: FieldListProps & { name: string; required: boolean }) {
  const t = useTranslations('agents.reference');
  const { document, schema, name, required } = props;
  const [open, setOpen] = useState(false);
  const { description, default: fallback } = resolve(document, schema);
  const isRequest = props.side === 'request';
  return (
    <li className="grid items-baseline gap-x-3 sm:grid-cols-[11rem_1fr]">
      <span className="min-w-0 wrap-anywhere">
        {fieldsOf(document, schema).length > 0 ? (
          <button
            type="button"
            aria-expanded={open}
            className="font-mono text-[12.5px] text-accent"
            onClick={() => setOpen(!open)}
          >
            {name}
            <ChevronRight className={cn('inline size-3.5!', open && 'rotate-90')} />
          </button>
        ) : (
          <Mono>{name}</Mono>
        )}
      </span>
      <div className="flex min-w-0 flex-wrap items-baseline gap-x-2 text-[13px] wrap-anywhere">
        <code className="font-mono text-xs text-muted">{typeLabel(schema)}</code>
        {isRequest && required && <span className="text-xs text-warning">{t('required')}</span>}
        {!isRequest && !required && <span className="text-xs text-muted">{t('optional')}</span>}
        {isRequest && fallback !== undefined && (
          <span className="text-xs text-muted">{t('default', { value: JSON.stringify(fallback) })}</span>
        )}
        {description && <span lang="en">{description}</span>}
      </div>
      {open && (
        <div className="mt-1.5 border-l pl-3 sm:col-span-2">
          <FieldList {...props} />
        </div>
      )}
    </li>
  );
}
