export { DialogFooter } from './dialog';
