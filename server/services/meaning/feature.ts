import type { Feature } from '../feature';
import { choicePath } from './choice';

export const meaningFeature: Feature = { watches: [{ topic: 'models', paths: (ctx) => [choicePath(ctx)] }] };
