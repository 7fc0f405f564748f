'use client';

import { FEATURES } from './features';

export function FeatureSettings() {
  return FEATURES.map(({ SettingsSection }, index) => SettingsSection && <SettingsSection key={index} />);
}
