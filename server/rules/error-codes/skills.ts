import type { Status } from './status';

export const skillsErrors = {
  skill_invalid: 400 as Status<{ name: string; cause: string }>,
  skill_exists: 409 as Status<{ name: string; path: string }>,
  skill_changed: 409 as Status<{ name: string }>,
  skill_stale: 409 as Status<{ name: string; file: string; cause: string }>,
  skill_blocked: 409 as Status<{ name: string; file: string; cause: string }>,
  skill_guess: 409 as Status<{ name: string; file: string; line: number }>,
  skill_waits: 409 as Status<{ earlier: string }>,
  skill_change_not_found: 404 as Status<{ id: number }>,
};
