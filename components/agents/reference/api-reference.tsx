import { useQuery } from '@tanstack/react-query';
import { Download, SearchX } from 'lucide-react';
import { useMessages, useTranslations } from 'next-intl';
import { downloadText } from '../../lib/download';
import { useUrlChoice, useUrlParam } from '../../lib/url-state';
import { Button } from '../../ui/button';
import { Choices, SearchInput } from '../../ui/fields';
import { Loaded } from '../../ui/notice';
import { CardList, EmptyState, Section } from '../../ui/page';
import { Mono } from '../../ui/rows';
import { listEndpoints, type ApiDocument, type Endpoint } from './document';
import { EndpointRow } from './endpoint-row';

const PREFIX = '/api/v1';
const AUDIENCES = ['all', 'agent'] as const;
const AGENT_GROUP = 'forAgents';

export function ApiReference() {
  const query = useQuery({ queryKey: [['openapi']], queryFn: fetchDocument, staleTime: Infinity });
  return <Loaded query={query}>{(document) => <Reference document={document} />}</Loaded>;
}

async function fetchDocument(): Promise<ApiDocument> {
  const response = await fetch(`${PREFIX}/openapi.json`);
  const body = (await response.json()) as ApiDocument & { error?: object };
  if (!response.ok) throw Object.assign(new Error(response.statusText), body.error);
  return body;
}

function Reference({ document }: { document: ApiDocument }) {
  const t = useTranslations('agents.reference');
  const { nav, agents } = useMessages();
  const titles: Record<string, string | undefined> = { ...nav, ...agents.reference.groups };
  const [filter, setFilter] = useUrlParam('q');
  const [audience, setAudience] = useUrlChoice('for', AUDIENCES);
  const baseUrl = window.location.origin + PREFIX;
  const shown = listEndpoints(document).filter(
    (endpoint) => (audience === 'all' || endpoint.access === 'agent') && matches(endpoint, filter),
  );
  const groups = [...new Set([AGENT_GROUP, ...shown.map(groupOf)])]
    .map((group) => ({ group, endpoints: shown.filter((endpoint) => groupOf(endpoint) === group) }))
    .filter(({ endpoints }) => endpoints.length > 0);
  return (
    <>
      <p className="wrap-anywhere text-muted">
        {t.rich('about', {
          baseUrl,
          header: 'Authorization: Bearer $TOKEN',
          error: '{"error":{"code","message","details"}}',
          code: (text) => <Mono className="text-fg">{text}</Mono>,
        })}
      </p>
      <div className="flex flex-wrap items-center gap-2">
        <SearchInput className="flex-1 basis-52" label={t('filter')} value={filter} onValue={setFilter} />
        <Choices
          label={t('audience')}
          value={audience}
          onValue={setAudience}
          options={AUDIENCES.map((value) => ({ value, label: t(`audiences.${value}`) }))}
        />
        <Button icon={Download} onClick={() => downloadText('openapi.json', JSON.stringify(document, null, 2))}>
          openapi.json
        </Button>
      </div>
      {groups.map(({ group, endpoints }) => (
        <Section key={group} title={titles[group] ?? group}>
          <CardList className="overflow-hidden">
            {endpoints.map((endpoint) => (
              <EndpointRow key={endpoint.id} document={document} endpoint={endpoint} baseUrl={baseUrl} />
            ))}
          </CardList>
        </Section>
      ))}
      {groups.length === 0 && <EmptyState icon={SearchX} title={t('noMatch')} description={t('noMatchAdvice')} />}
    </>
  );
}

function groupOf({ access, group }: Endpoint): string {
  return access === 'agent' ? AGENT_GROUP : group;
}

function matches({ method, path, summary }: Endpoint, filter: string): boolean {
  const text = `${method} ${path} ${summary}`.toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
