import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { createContext, useContext } from 'react';
import { toast } from 'sonner';
import { noteMoveTo } from './url-state';

/** False while the stream of changes is down. */
export const ConnectedContext = createContext(true);

/** Stays put while the server is away, where Next would leave for the browser's own error page. */
export function useNavigate(): (href: string) => void {
  const t = useTranslations('common');
  const router = useRouter();
  const connected = useContext(ConnectedContext);
  function go(href: string) {
    noteMoveTo(href);
    router.push(href);
  }
  return (href) => {
    if (connected) return go(href);
    // A proxy may break the stream alone, so the server is asked.
    fetch('/api/v1/health').then(
      () => go(href),
      () => toast.error(t('unreachable'), { id: 'unreachable' }),
    );
  };
}
