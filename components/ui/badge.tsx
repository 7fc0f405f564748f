export { Badge, Kbd } from './text';
