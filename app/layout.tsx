import { cookies, headers } from 'next/headers';
import type { ReactNode } from 'react';
import { choosePreferences, LANGUAGE_TAGS, PREFERENCE_COOKIES } from '@/components/lib/preferences';
import { App } from '@/components/shell/app';
import './globals.css';

export default async function RootLayout({ children }: { children: ReactNode }) {
  const saved = await cookies();
  const preferences = choosePreferences({
    locale: saved.get(PREFERENCE_COOKIES.locale)?.value,
    theme: saved.get(PREFERENCE_COOKIES.theme)?.value,
    acceptLanguage: (await headers()).get('accept-language'),
  });
  return (
    <html lang={LANGUAGE_TAGS[preferences.locale]} data-theme={preferences.theme}>
      <body>
        <App preferences={preferences}>{children}</App>
      </body>
    </html>
  );
}
