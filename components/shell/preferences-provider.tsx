import { NextIntlClientProvider } from 'next-intl';
import { createContext, useContext, useState, type ReactNode } from 'react';
import { LANGUAGE_TAGS, PREFERENCE_COOKIES, type Preferences } from '../lib/preferences';
import { MESSAGES } from '../messages';

type SetPreference = <Key extends keyof Preferences>(key: Key, value: Preferences[Key]) => void;

const PreferencesContext = createContext<[Preferences, SetPreference] | undefined>(undefined);

export function usePreferences(): [Preferences, SetPreference] {
  const value = useContext(PreferencesContext);
  if (!value) throw new Error('usePreferences needs a PreferencesProvider.');
  return value;
}

export function PreferencesProvider({ initial, children }: { initial: Preferences; children: ReactNode }) {
  const [preferences, setPreferences] = useState(initial);
  const [timeZone] = useState(() => Intl.DateTimeFormat().resolvedOptions().timeZone);
  const setPreference: SetPreference = (key, value) => {
    const next = { ...preferences, [key]: value };
    document.cookie = `${PREFERENCE_COOKIES[key]}=${value}; Path=/; Max-Age=31536000; SameSite=Lax`;
    document.documentElement.lang = LANGUAGE_TAGS[next.locale];
    document.documentElement.dataset.theme = next.theme;
    setPreferences(next);
  };
  return (
    <PreferencesContext value={[preferences, setPreference]}>
      <NextIntlClientProvider locale={preferences.locale} messages={MESSAGES[preferences.locale]} timeZone={timeZone}>
        {children}
      </NextIntlClientProvider>
    </PreferencesContext>
  );
}
