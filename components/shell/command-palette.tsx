import { useQueries } from '@tanstack/react-query';
import { Command } from 'cmdk';
import {
  Eye,
  History,
  Languages,
  NotebookText,
  Search,
  Stethoscope,
  SunMoon,
  UserRound,
  type LucideIcon,
} from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Dialog } from 'radix-ui';
import { useState } from 'react';
import { matchesFilter } from '@/server/rules/memory/match';
import { STORES, TARGETS, type Target } from '@/server/rules/targets';
import { trpc } from '../lib/api';
import { cn } from '../lib/cn';
import { useNavigate } from '../lib/navigate';
import { LANGUAGE_NAMES, LOCALES, THEMES } from '../lib/preferences';
import { useHref, useProfiles } from '../lib/profile';
import { OVERLAY_CLASS, PANEL_CLASS } from '../ui/dialog';
import { NAVIGATION } from './features';
import { usePreferences } from './preferences-provider';
import { useSwitchProfile } from './profile-switcher';

const ENTRIES_PER_STORE = 4;

interface PaletteCommand {
  icon: LucideIcon;
  label: string;
  run: () => void;
}

export function CommandPalette({ onClose }: { onClose: () => void }) {
  const t = useTranslations('shell');
  const [text, setText] = useState('');
  const groups = useCommands(text.trim());
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className={OVERLAY_CLASS} />
        <Dialog.Content aria-describedby={undefined} className={cn(PANEL_CLASS, 'max-w-xl overflow-hidden')}>
          <Dialog.Title className="sr-only">{t('commands')}</Dialog.Title>
          <Command label={t('commands')} shouldFilter={false} vimBindings={false} loop>
            <Command.Input
              value={text}
              onValueChange={setText}
              placeholder={t('palette.placeholder')}
              className="h-12 w-full border-b px-4 text-[15px] outline-none placeholder:text-muted"
            />
            <Command.List label={t('commands')} className="max-h-[60dvh] scroll-py-8 overflow-y-auto p-1.5">
              {groups.map(({ heading, commands }) => (
                <Command.Group key={heading} heading={<p className="px-2.5 pt-2 pb-1 text-xs text-muted">{heading}</p>}>
                  {commands.map(({ icon: Icon, label, run }) => (
                    <Command.Item
                      key={label}
                      value={`${heading} ${label}`}
                      className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-sunken"
                      onSelect={() => {
                        onClose();
                        run();
                      }}
                    >
                      <Icon className="text-muted" />
                      <span className="truncate">{label}</span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ))}
            </Command.List>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** The commands and the entries that match what was typed, and then the places where it can be looked for. */
function useCommands(text: string): { heading: string; commands: PaletteCommand[] }[] {
  const t = useTranslations('shell');
  const nameOf = useTranslations();
  const navigate = useNavigate();
  const href = useHref();
  const { current, all: profiles } = useProfiles();
  const stores = useQueries({
    queries: TARGETS.map((target) => trpc.memory.read.queryOptions({ profile: current.name, target })),
  });
  const switchProfile = useSwitchProfile();
  const [, setPreference] = usePreferences();
  const go = (icon: LucideIcon, label: string, ...to: Parameters<typeof href>) => ({
    icon,
    label,
    run: () => navigate(href(...to)),
  });
  const matching = (heading: string, commands: PaletteCommand[]) => ({
    heading,
    commands: commands.filter(({ label }) => `${heading} ${label}`.toLowerCase().includes(text.toLowerCase())),
  });
  const toMemory = (label: string, target: Target) => go(NotebookText, label, '/memory', { target, q: text });
  const lookups = [
    ...TARGETS.map((target) => toMemory(t('palette.filterMemory', { text, file: STORES[target].fileName }), target)),
    go(Search, t('palette.searchSessions', { text }), '/sessions', { q: text }),
    go(Stethoscope, t('palette.askDoctor', { text }), '/doctor', { fact: text }),
  ];
  const entries = TARGETS.map((target, index) => ({
    heading: t('palette.entriesIn', { file: STORES[target].fileName }),
    commands: (stores[index]?.data?.entries ?? [])
      .filter((entry) => text !== '' && matchesFilter(entry.text, text))
      .slice(0, ENTRIES_PER_STORE)
      .map((entry) => toMemory(entry.text, target)),
  }));
  return [
    matching(t('pages'), [
      ...NAVIGATION.map((entry) => go(entry.icon, nameOf(`nav.${entry.label}`), entry.href)),
      go(NotebookText, 'USER.md', '/memory', { target: 'user' }),
      go(Eye, nameOf('memory.views.prompt'), '/memory', { view: 'prompt' }),
      go(History, nameOf('memory.views.history'), '/memory', { view: 'history' }),
    ]),
    matching(
      t('profiles'),
      profiles.map(({ name }) => ({ icon: UserRound, label: name, run: () => switchProfile(name) })),
    ),
    matching(
      t('theme'),
      THEMES.map((theme) => ({ icon: SunMoon, label: t(`themes.${theme}`), run: () => setPreference('theme', theme) })),
    ),
    matching(
      t('language'),
      LOCALES.map((locale) => ({
        icon: Languages,
        label: LANGUAGE_NAMES[locale],
        run: () => setPreference('locale', locale),
      })),
    ),
    ...entries,
    { heading: t('palette.lookUp'), commands: text ? lookups : [] },
  ].filter(({ commands }) => commands.length > 0);
}
