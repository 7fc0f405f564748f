import NextLink from 'next/link';
import { useContext, type ComponentProps } from 'react';
import { ConnectedContext, useNavigate } from '../lib/navigate';
import { noteMoveTo } from '../lib/url-state';

/** Never prefetches: no page is static, and those requests would hold up the data that the page waits for. */
export function Link(props: ComponentProps<typeof NextLink> & { href: string }) {
  const connected = useContext(ConnectedContext);
  const navigate = useNavigate();
  function onNavigate(event: { preventDefault(): void }) {
    if (connected) return noteMoveTo(props.href);
    event.preventDefault();
    navigate(props.href);
  }
  return <NextLink prefetch={false} onNavigate={onNavigate} {...props} />;
}
