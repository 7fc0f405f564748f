export const pending = {};
