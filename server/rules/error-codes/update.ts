export const updateErrors = {} as const;
