import { useTranslations } from 'next-intl';
import { createContext, useContext, useMemo, useState, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

const RestartContext = createContext<{ needed: boolean; setNeeded?: (needed: boolean) => void }>({ needed: false });

export function RestartScope({ children }: { children: ReactNode }) {
  const [needed, setNeeded] = useState(false);
  const value = useMemo(() => ({ needed, setNeeded }), [needed]);
  return <RestartContext value={value}>{children}</RestartContext>;
}

/** Gives a function to pass a change's result to. If Hermes must restart, the page then says so until dismissed. */
export function useNoteRestart(): (result: { restartNeeded: boolean }) => void {
  const { setNeeded } = useContext(RestartContext);
  return ({ restartNeeded }) => {
    if (restartNeeded) setNeeded?.(true);
  };
}

export function RestartNotice() {
  const t = useTranslations('providers.restart');
  const { needed, setNeeded } = useContext(RestartContext);
  if (!needed) return null;
  const dismiss = (
    <Button size="sm" onClick={() => setNeeded?.(false)}>
      {t('dismiss')}
    </Button>
  );
  return (
    <Notice tone="warning" title={t('title')} action={dismiss}>
      {t('about')}
    </Notice>
  );
}
