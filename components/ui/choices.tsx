export { Choices } from './fields';
