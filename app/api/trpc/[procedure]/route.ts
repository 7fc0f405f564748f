import { forwardToApi } from '@/server/api/bridge';

export { forwardToApi as GET, forwardToApi as POST };
