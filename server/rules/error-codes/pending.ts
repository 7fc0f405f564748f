export const pendingErrors = {} as const;
