export { PendingPage as default } from '@/components/pending/pending-page';
