import { LayoutDashboard, NotebookText } from 'lucide-react';
import { accessFeature } from '../access/feature';
import { agentsFeature } from '../agents/feature';
import { checkupFeature } from '../checkup/feature';
import { doctorFeature } from '../doctor/feature';
import { eraseFeature } from '../erase/feature';
import { installFeature } from '../install/feature';
import { meaningFeature } from '../meaning/feature';
import { notificationsFeature } from '../notifications/feature';
import { pendingFeature } from '../pending/feature';
import { profilesFeature } from '../profiles/feature';
import { providersFeature } from '../providers/feature';
import { serviceFeature } from '../service/feature';
import { sessionsFeature } from '../sessions/feature';
import { settingsFeature } from '../settings/feature';
import { skillsFeature } from '../skills/feature';
import type { NavEntry, PageFeature } from './feature';

/** In the order of the rail. */
export const FEATURES: readonly PageFeature[] = [
  { nav: { href: '/', icon: LayoutDashboard, label: 'overview' } },
  { nav: { href: '/memory', icon: NotebookText, label: 'memory' } },
  skillsFeature,
  pendingFeature,
  sessionsFeature,
  doctorFeature,
  checkupFeature,
  providersFeature,
  agentsFeature,
  installFeature,
  settingsFeature,
  meaningFeature,
  profilesFeature,
  eraseFeature,
  serviceFeature,
  notificationsFeature,
  accessFeature,
];

export const NAVIGATION = FEATURES.flatMap((feature) => feature.nav ?? []);

export function navEntryAt(pathname: string): NavEntry | undefined {
  return NAVIGATION.find(({ href }) => href === `/${pathname.split('/')[1] ?? ''}`);
}
