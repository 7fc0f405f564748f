import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { cn } from '../../lib/cn';
import { useProfile } from '../../lib/profile';
import { useUrlParam } from '../../lib/url-state';
import { Badge, CodeBlock } from '../../ui/text';
import { fieldsOf, type ApiDocument, type Endpoint } from './document';
import { exampleCall } from './example';
import { FieldList } from './field-list';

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
          <span className="font-mono text-[12.5px] leading-5 wrap-anywhere">{path}</span>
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
