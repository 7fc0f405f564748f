import { Languages, Search } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { usePathname } from 'next/navigation';
import { useEffect, useRef } from 'react';
import { cn } from '../lib/cn';
import { isApple } from '../lib/keyboard';
import { LANGUAGE_NAMES, LOCALES, THEMES } from '../lib/preferences';
import { useHref } from '../lib/profile';
import { Button, Link } from '../ui/button';
import { Menu, MenuChoices, MenuSeparator } from '../ui/menu';
import { Badge, Kbd } from '../ui/text';
import type { NavEntry } from './feature';
import { navEntryAt, NAVIGATION } from './features';
import { usePreferences } from './preferences-provider';
import { ProfileSwitcher } from './profile-switcher';

/** A column on the left, or two rows at the top of a narrow screen. */
export function Rail({ onOpenPalette }: { onOpenPalette: () => void }) {
  const t = useTranslations('shell');
  const current = navEntryAt(usePathname());
  return (
    <header className="z-30 flex flex-wrap items-center gap-2 border-b bg-rail px-3 pt-3 pb-2 md:fixed md:inset-y-0 md:left-0 md:w-56 md:flex-col md:flex-nowrap md:items-stretch md:gap-3 md:border-r md:border-b-0">
      <a href="#main" className="sr-only link focus:not-sr-only">
        {t('skip')}
      </a>
      <div className="flex items-center gap-2 font-semibold tracking-tight md:px-2 md:pt-1">
        <Logo />
        <span className="max-md:sr-only">memdesk</span>
      </div>
      <ProfileSwitcher />
      <nav
        aria-label={t('pages')}
        className="flex gap-0.5 overflow-auto max-md:order-last max-md:w-full max-md:after:w-8 max-md:after:shrink-0 md:flex-1 md:flex-col"
      >
        {NAVIGATION.map((entry) => (
          <NavLink key={entry.href} entry={entry} isCurrent={entry === current} />
        ))}
      </nav>
      <div className="flex gap-0.5 md:flex-col">
        <Button variant="ghost" className="justify-start gap-2.5 px-2 font-normal" onClick={onOpenPalette}>
          <Search />
          <span className="flex-1 text-left max-md:sr-only">{t('commands')}</span>
          <Kbd>{isApple() ? '⌘K' : 'Ctrl K'}</Kbd>
        </Button>
        <PreferencesMenu />
      </div>
    </header>
  );
}

function NavLink({ entry: { href, icon: Icon, label, useCount }, isCurrent }: { entry: NavEntry; isCurrent: boolean }) {
  const t = useTranslations('nav');
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    const own = link.current;
    const row = own?.parentElement;
    if (!isCurrent || !own || !row) return;
    // The link moves when the window narrows, the language changes or a count arrives.
    const observer = new ResizeObserver(() => (row.scrollLeft = own.offsetLeft - row.clientWidth / 3));
    for (const element of [row, ...row.children]) observer.observe(element);
    return () => observer.disconnect();
  }, [isCurrent]);
  return (
    <Link
      ref={link}
      href={useHref()(href)}
      aria-current={isCurrent ? 'page' : undefined}
      className={cn(
        'flex h-8 shrink-0 items-center gap-2.5 rounded-md px-2 whitespace-nowrap -outline-offset-2 max-md:gap-1.5',
        isCurrent ? 'bg-line/70 font-medium' : 'text-muted hover:bg-line/40 hover:text-fg',
      )}
    >
      <Icon />
      <span className="flex-1">{t(label)}</span>
      {useCount && <Count useCount={useCount} />}
    </Link>
  );
}

function Count({ useCount }: { useCount: () => number }) {
  const count = useCount();
  return count > 0 && <Badge tone="accent">{count}</Badge>;
}

function PreferencesMenu() {
  const t = useTranslations('shell');
  const [preferences, setPreference] = usePreferences();
  const trigger = (
    <Button variant="ghost" className="justify-start gap-2.5 px-2 font-normal">
      <Languages />
      <span className="max-md:sr-only">{t('appearance')}</span>
    </Button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuChoices
        label={t('language')}
        value={preferences.locale}
        onValue={(locale) => setPreference('locale', locale)}
        options={LOCALES.map((value) => ({ value, label: LANGUAGE_NAMES[value] }))}
      />
      <MenuSeparator />
      <MenuChoices
        label={t('theme')}
        value={preferences.theme}
        onValue={(theme) => setPreference('theme', theme)}
        options={THEMES.map((value) => ({ value, label: t(`themes.${value}`) }))}
      />
    </Menu>
  );
}

function Logo() {
  return (
    <span
      aria-hidden
      className="flex size-6 items-center justify-center gap-px rounded-md bg-accent *:h-2 *:rounded-[1px] *:bg-on-accent"
    >
      <span className="w-1.5" />
      <span className="w-0.75" />
      <span className="w-1 opacity-50" />
    </span>
  );
}
