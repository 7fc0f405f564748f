import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { toast } from 'sonner';
import { CLIENTS, clientSetup, type Client } from '@/server/rules/agents/client-setup';
import { trpc, useAction } from '../lib/api';
import { useHref, useProfile } from '../lib/profile';
import { useUrlChoice } from '../lib/url-state';
import { Choices } from '../ui/fields';
import { ErrorNotice, Loaded, Notice } from '../ui/notice';
import { CardList, Section } from '../ui/page';
import { Mono } from '../ui/rows';
import { Badge, CodeBlock } from '../ui/text';
import { CreateTokenButton } from './tokens-section';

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
  const href = useHref()('/connect', { view: 'access' });
  const { data } = useQuery(trpc.agents.lease.queryOptions({ profile: useProfile() }));
  if (!data?.gateway || data.shared) return null;
  return (
    <Notice tone="warning" title={t('lease.gateway')} button={{ label: t('views.access'), href }}>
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
            <Mono className="w-32 shrink-0">{tool}</Mono>
            <span className="min-w-0 flex-1 basis-56 text-muted">{t(`does.${tool}`)}</span>
            {isOff(tool) && <Badge>{t(tool === 'memory' ? 'memoryOff' : 'noProvider')}</Badge>}
          </li>
        ))}
      </CardList>
    </Section>
  );
}

function HermesSetup() {
  const t = useTranslations('agents.setup.hermes');
  const profile = useProfile();
  const connection = useQuery(trpc.agents.hermes.queryOptions({ profile }));
  const restoring = useAction(trpc.settings.restore);
  const { mutate, isPending } = useAction(trpc.agents.connectHermes, {
    onSuccess({ backup }) {
      const action = backup && { label: t('undo'), onClick: () => restoring.mutate({ profile, id: backup }) };
      toast.success(t('saved'), { action, duration: 8000 });
    },
  });
  const connect = { variant: 'primary', busy: isPending, onClick: () => mutate({ profile }) } as const;
  return (
    <Loaded query={connection}>
      {({ state, text, paste, line = 0, path, problem }) => (
        <>
          <ErrorNotice error={problem} />
          {!problem && (
            <Notice
              tone={state === 'connected' ? 'success' : 'neutral'}
              button={state !== 'connected' && { ...connect, label: t(state === 'absent' ? 'add' : 'update') }}
            >
              {t(`states.${state}`, { path })}
            </Notice>
          )}
          {state === 'absent' && <p className="text-muted">{t(`paste.${paste}`, { line })}</p>}
          <CodeBlock text={text} />
        </>
      )}
    </Loaded>
  );
}
