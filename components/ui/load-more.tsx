export { LoadMore } from './notice';
