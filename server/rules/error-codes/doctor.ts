export const doctorErrors = {
  verdict_changed: 409,
  fix_not_automatic: 409,
  lost_not_found: 404,
  room_batch_not_found: 404,
} as const;
