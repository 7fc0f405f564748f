export { CopyButton, CodeBlock } from './text';
