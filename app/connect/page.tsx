export { ConnectPage as default } from '@/components/agents/connect-page';
