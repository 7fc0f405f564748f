import { useQuery } from '@tanstack/react-query';
import { useContext, useEffect } from 'react';
import { trpc } from '../lib/api';
import { ConnectedContext } from '../lib/navigate';
import { problemOf } from '../lib/problems';
import type { PageFeature } from '../shell/feature';
import { BrowserSettings } from './browser-settings';

const RECHECK_MS = 5000;

export const accessFeature: PageFeature = { Background: LockWhenSignedOut, SettingsSection: BrowserSettings };

/** Signing a browser out cuts its stream of changes. What it shows should then go too. Drafts survive the reload. */
function LockWhenSignedOut(): null {
  const connected = useContext(ConnectedContext);
  const { error } = useQuery(
    trpc.browsers.list.queryOptions(undefined, { enabled: !connected, refetchInterval: RECHECK_MS }),
  );
  const isSignedOut = problemOf(error)?.code === 'unauthorized';
  useEffect(() => {
    if (isSignedOut) window.location.reload();
  }, [isSignedOut]);
  return null;
}
