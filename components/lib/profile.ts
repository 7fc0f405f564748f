import { createContext, useContext } from 'react';
import type { Outputs } from '@/server/api/types';
import { withParams } from './url-state';

export type ProfileView = Outputs['profiles']['list']['profiles'][number];

export interface Profiles {
  /** The one named by ?profile=, or else the active one. */
  current: ProfileView;
  all: ProfileView[];
}

export const ProfilesContext = createContext<Profiles | undefined>(undefined);

export function useProfiles(): Profiles {
  const profiles = useContext(ProfilesContext);
  if (!profiles) throw new Error('useProfiles is for pages inside the shell.');
  return profiles;
}

export function useProfile(): string {
  return useProfiles().current.name;
}

/** Builds links that stay in the current profile, unless `params.profile` names another. */
export function useHref(): (path: string, params?: Record<string, string | number | undefined>) => string {
  const profile = useProfile();
  return (path, params) => withParams(path, { profile, ...params });
}
