export const updateErrors = {
  install_not_found: 404,
  not_an_install: 400,
  install_not_named: 409,
} as const;
