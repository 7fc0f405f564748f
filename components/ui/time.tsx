export { RelativeTime } from './text';
