import { forwardToApi } from '@/server/api/bridge';

export {
  forwardToApi as DELETE,
  forwardToApi as GET,
  forwardToApi as PATCH,
  forwardToApi as POST,
  forwardToApi as PUT,
};
