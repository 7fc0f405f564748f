export { TONES, type Tone } from './text';
