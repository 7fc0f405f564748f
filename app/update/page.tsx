export { UpdatePage as default } from '@/components/update/update-page';
