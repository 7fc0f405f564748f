import { Cable } from 'lucide-react';
import type { PageFeature } from '../shell/feature';

export const agentsFeature: PageFeature = { nav: { href: '/connect', icon: Cable, label: 'connect' } };
