import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { CLIENTS, clientSetup, type Client } from '@/server/rules/agents/client-setup';
import { trpc } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { useUrlChoice } from '../lib/url-state';
import { ButtonLink } from '../ui/button';
import { Choices } from '../ui/fields';
import { Loaded, Notice } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Badge, CodeBlock } from '../ui/text';
import { CreateTokenButton } from './create-token-button';
import { HermesSetup } from './hermes-setup';

const TOOLS = ['memory', 'session_search', 'session_start', 'session_append', 'recall'] as const;

export function SetupSection() {
  const t = useTranslations('agents.setup');
  const profile = useProfile();
  const [client, setClient] = useUrlChoice('client', CLIENTS);
  const launch = useQuery(trpc.agents.launch.queryOptions({ profile }));
  return (
    <>
      <div className="*:flex-wrap max-sm:*:grid max-sm:*:grid-cols-[auto_auto]">
        <Choices
          label={t('client')}
          value={client}
          onValue={setClient}
          options={CLIENTS.map((value) => ({ value, label: t(`names.${value}`) }))}
        />
      </div>
      <Section
        title={t(`titles.${client}`)}
        description={t(`steps.${client}`)}
        actions={client === 'curl' && <CreateTokenButton />}
      >
        {client === 'hermes' ? (
          <HermesSetup />
        ) : (
          <Loaded query={launch}>
            {(data) => (
              <CodeBlock text={clientSetup(client, { launch: data, profile, origin: window.location.origin })} />
            )}
          </Loaded>
        )}
        {client !== 'hermes' && <GatewayNotice />}
      </Section>
      {client !== 'curl' && <OfferedTools client={client} />}
    </>
  );
}

/** Said here, so that the owner does not first learn of it from a refused write. */
function GatewayNotice() {
  const t = useTranslations('agents');
  const href = useHref();
  const { data } = useQuery(trpc.agents.lease.queryOptions({ profile: useProfile() }));
  if (!data?.gateway || data.shared) return null;
  const action = (
    <ButtonLink size="sm" href={href('/connect', { view: 'access' })}>
      {t('views.access')}
    </ButtonLink>
  );
  return (
    <Notice tone="warning" title={t('lease.gateway')} action={action}>
      {t('lease.gatewayBlocks')}
    </Notice>
  );
}

function OfferedTools({ client }: { client: Client }) {
  const t = useTranslations('agents.setup');
  const { data } = useQuery(trpc.agents.tools.list.queryOptions({ profile: useProfile() }));
  const isOff = (tool: string) =>
    (tool === 'memory' || tool === 'recall') && data?.tools.every(({ name }) => name !== tool);
  return (
    <Section title={t('tools')} description={t('limits')}>
      <CardList>
        {TOOLS.filter((tool) => client !== 'hermes' || tool === 'session_search').map((tool) => (
          <li key={tool} className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5 px-3.5 py-2">
            <code className="w-32 shrink-0 font-mono text-[12.5px]">{tool}</code>
            <span className="min-w-0 flex-1 basis-56 text-muted">{t(`does.${tool}`)}</span>
            {isOff(tool) && <Badge>{t(tool === 'memory' ? 'memoryOff' : 'noProvider')}</Badge>}
          </li>
        ))}
      </CardList>
    </Section>
  );
}
