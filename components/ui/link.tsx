export { Link } from './button';
