import { Settings } from 'lucide-react';
import type { PageFeature } from '../shell/feature';

export const settingsFeature: PageFeature = { nav: { href: '/settings', icon: Settings, label: 'settings' } };
