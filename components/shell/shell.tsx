import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { usePathname } from 'next/navigation';
import { Fragment, Suspense, use, useContext, useState, type ReactNode } from 'react';
import { browser } from 'react-dom';
import { Toaster } from 'sonner';
import { trpc } from '../lib/api';
import { useHotkeys } from '../lib/keyboard';
import { ConnectedContext } from '../lib/navigate';
import { ProfilesContext, type ProfileView } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { Loaded, Notice, Skeleton } from '../ui/notice';
import { Page } from '../ui/page';
import { CommandPalette } from './command-palette';
import { DatabaseBanner } from './database-banner';
import { DemoBanner } from './demo-banner';
import { UnknownProfilePage } from './fallback-pages';
import { FEATURES, navEntryAt } from './features';
import { usePreferences } from './preferences-provider';
import { Rail } from './rail';
import { useLiveUpdates } from './use-live-updates';

const WithoutHome = FEATURES.find((feature) => feature.WithoutHome)?.WithoutHome ?? Fragment;

export function Shell({ since, children }: { since: number; children: ReactNode }) {
  const t = useTranslations('shell');
  const [{ theme }] = usePreferences();
  const list = useQuery(trpc.profiles.list.queryOptions());
  const profiles = list.data?.profiles;
  const connected = useLiveUpdates(since);
  return (
    <ConnectedContext value={connected}>
      {profiles?.length ? (
        <Suspense
          fallback={
            <Splash>
              <Skeleton />
            </Splash>
          }
        >
          <Frame profiles={profiles}>{children}</Frame>
        </Suspense>
      ) : (
        <Splash>
          <WithoutHome>
            <Loaded query={list}>{() => <Notice tone="danger">{t('homeGone')}</Notice>}</Loaded>
          </WithoutHome>
        </Splash>
      )}
      <Toaster
        theme={theme}
        position="bottom-right"
        offset={{ bottom: 76 }}
        mobileOffset={{ bottom: 76 }}
        containerAriaLabel={t('notifications')}
        toastOptions={{ className: 'font-sans! wrap-anywhere bg-surface! text-fg! border-line-strong!' }}
      />
    </ConnectedContext>
  );
}

function Splash({ children }: { children: ReactNode }) {
  return (
    <main>
      <title>memdesk</title>
      <Page title="memdesk">{children}</Page>
    </main>
  );
}

function Frame({ profiles, children }: { profiles: ProfileView[]; children: ReactNode }) {
  // The server sends data and no markup: only the browser knows its time zone, drafts and keyboard.
  use(browser());
  const t = useTranslations('shell');
  const connected = useContext(ConnectedContext);
  const [named] = useUrlParam('profile');
  const [paletteOpen, setPaletteOpen] = useState(false);
  useHotkeys({ 'mod+k': () => setPaletteOpen(true) });
  const chosen = profiles.find(({ name }) => name === named);
  const current = chosen ?? profiles.find(({ active }) => active) ?? profiles[0];
  if (!current) return null;
  return (
    <ProfilesContext value={{ current, all: profiles }}>
      <TabTitle />
      {FEATURES.map(({ Background }, index) => Background && <Background key={index} />)}
      <div className="min-h-dvh md:pl-56">
        <Rail onOpenPalette={() => setPaletteOpen(true)} />
        <main id="main" tabIndex={-1} className="min-w-0 outline-none">
          <DemoBanner />
          <DatabaseBanner />
          {!connected && (
            <Notice tone="warning" className="rounded-none px-4 md:px-8">
              {t('disconnected')}
            </Notice>
          )}
          <Suspense fallback={<PageSkeleton />}>
            {/* Keyed, so that nothing typed for one profile can be saved into another. */}
            {named && !chosen ? (
              <UnknownProfilePage name={named} />
            ) : (
              <Fragment key={current.path}>{children}</Fragment>
            )}
          </Suspense>
        </main>
      </div>
      {paletteOpen && <CommandPalette onClose={() => setPaletteOpen(false)} />}
    </ProfilesContext>
  );
}

function PageSkeleton() {
  const t = useTranslations('nav');
  const entry = navEntryAt(usePathname());
  return (
    <Page title={entry ? t(entry.label) : 'memdesk'}>
      <Skeleton />
    </Page>
  );
}

const useTitleCount = FEATURES.find((feature) => feature.useTitleCount)?.useTitleCount ?? (() => 0);

function TabTitle() {
  const t = useTranslations('nav');
  const entry = navEntryAt(usePathname());
  const count = useTitleCount();
  return <title>{`${count > 0 ? `(${count}) ` : ''}${entry ? `${t(entry.label)} · ` : ''}memdesk`}</title>;
}
