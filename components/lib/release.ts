export { useRelease } from './api';
