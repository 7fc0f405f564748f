import type { Status } from './status';

export const checkupErrors = {
  finding_not_found: 404 as Status<{ id: string }>,
  room_batch_not_found: 404,
};
