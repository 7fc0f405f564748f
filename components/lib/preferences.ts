export const LOCALES = ['en', 'zh'] as const;
export const THEMES = ['system', 'light', 'dark'] as const;
export const LANGUAGE_TAGS = { en: 'en', zh: 'zh-CN' } as const;
export const LANGUAGE_NAMES = { en: 'English', zh: '简体中文' } as const;
export const PREFERENCE_COOKIES = { locale: 'memdesk_locale', theme: 'memdesk_theme' } as const;

export interface Preferences {
  locale: (typeof LOCALES)[number];
  theme: (typeof THEMES)[number];
}

/** Cookies, so that the first paint is already in the right theme and language. */
export function choosePreferences(request: {
  locale?: string;
  theme?: string;
  acceptLanguage: string | null;
}): Preferences {
  return {
    locale:
      LOCALES.find((locale) => locale === request.locale) ?? (/^zh/i.test(request.acceptLanguage ?? '') ? 'zh' : 'en'),
    theme: THEMES.find((theme) => theme === request.theme) ?? 'system',
  };
}
