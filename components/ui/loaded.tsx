export { Loaded, Skeleton } from './notice';
