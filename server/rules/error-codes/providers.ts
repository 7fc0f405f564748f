export const providersErrors = {} as const;
