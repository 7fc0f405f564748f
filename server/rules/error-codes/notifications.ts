import type { Status } from './status';

export const notificationsErrors = {
  channel_not_found: 404 as Status<{ id: number }>,
  channel_exists: 409 as Status<{ id: number }>,
  channel_address_invalid: 400 as Status<{ fault: 'malformed' | 'no_topic' }>,
  channel_unreachable: 502 as Status<{ host: string; cause: string }>,
  channel_refused: 502 as Status<{
    host: string;
    status: number;
    fault: 'credentials' | 'redirect' | 'other';
    /** The wait that it asked for. */
    seconds?: number;
  }>,
};
