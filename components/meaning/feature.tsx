import type { PageFeature } from '../shell/feature';
import { JudgeSettings } from './judge-settings';

export const meaningFeature: PageFeature = { SettingsSection: JudgeSettings };
