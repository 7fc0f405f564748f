import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { usePathname } from 'next/navigation';
import { Fragment, Suspense, use, type ReactNode } from 'react';
import { browser } from 'react-dom';
import { Toaster } from 'sonner';
import { trpc } from '../lib/api';
import { useHotkeys } from '../lib/keyboard';
import { ConnectedContext } from '../lib/navigate';
import { ProfilesContext, type ProfileView } from '../lib/profile';
import { useUrlParam } from '../lib/url-state';
import { useDialog } from '../ui/dialog';
import { Loaded, Notice, Skeleton } from '../ui/notice';
import { Page } from '../ui/page';
import { Banners } from './banners';
import { CommandPalette } from './command-palette';
import { NotFoundPage } from './fallback-pages';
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
        <Suspense fallback={<Splash />}>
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

function Splash({ children = <Skeleton /> }: { children?: ReactNode }) {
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
  const [named] = useUrlParam('profile');
  const [palette, openPalette] = useDialog((close) => <CommandPalette onClose={close} />);
  const navLabel = useTranslations('nav');
  const entry = navEntryAt(usePathname());
  const pageName = entry && navLabel(entry.label);
  useHotkeys({ 'mod+k': openPalette });
  const chosen = profiles.find(({ name }) => name === named);
  const current = chosen ?? profiles.find(({ active }) => active) ?? profiles[0];
  if (!current) return null;
  const skeleton = (
    <Page title={pageName ?? 'memdesk'}>
      <Skeleton />
    </Page>
  );
  return (
    <ProfilesContext value={{ current, all: profiles }}>
      <TabTitle pageName={pageName} />
      {FEATURES.map(({ Background }, index) => Background && <Background key={index} />)}
      <div className="min-h-dvh md:pl-56">
        <Rail onOpenPalette={openPalette} />
        <main id="main" tabIndex={-1} className="min-w-0 outline-none">
          <Banners />
          <Suspense fallback={skeleton}>
            {/* Keyed, so that nothing typed for one profile can be saved into another. */}
            {named && !chosen ? <NotFoundPage profile={named} /> : <Fragment key={current.path}>{children}</Fragment>}
          </Suspense>
        </main>
      </div>
      {palette}
    </ProfilesContext>
  );
}

const useTitleCount = FEATURES.find((feature) => feature.useTitleCount)?.useTitleCount ?? (() => 0);

function TabTitle({ pageName }: { pageName?: string }) {
  const count = useTitleCount();
  return <title>{`${count > 0 ? `(${count}) ` : ''}${pageName ? `${pageName} · ` : ''}memdesk`}</title>;
}
