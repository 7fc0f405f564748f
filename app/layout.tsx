import { cookies, headers } from 'next/headers';
import type { ReactNode } from 'react';
import { choosePreferences, LANGUAGE_TAGS, PREFERENCE_COOKIES } from '@/components/lib/preferences';
import { App } from '@/components/shell/app';
import './globals.css';
import { prefetch } from './prefetch';

export default async function RootLayout({ children }: { children: ReactNode }) {
  const prefetched = await prefetch((trpc) => [
    trpc.profiles.list.queryOptions(),
    trpc.home.read.queryOptions(),
    trpc.settings.database.queryOptions(),
    trpc.pending.counts.queryOptions(),
  ]);
  const saved = await cookies();
  const preferences = choosePreferences({
    locale: saved.get(PREFERENCE_COOKIES.locale)?.value,
    theme: saved.get(PREFERENCE_COOKIES.theme)?.value,
    acceptLanguage: (await headers()).get('accept-language'),
  });
  return (
    <html lang={LANGUAGE_TAGS[preferences.locale]} data-theme={preferences.theme}>
      <head>
        <link rel="icon" href="/icon.svg" type="image/svg+xml" />
        <link rel="apple-touch-icon" href="/apple-touch-icon.png" />
        <link rel="manifest" href="/manifest.webmanifest" />
      </head>
      <body>
        <App preferences={preferences} {...prefetched}>
          {children}
        </App>
      </body>
    </html>
  );
}
