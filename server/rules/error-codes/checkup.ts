export const checkupErrors = {
  room_batch_not_found: 404,
};
