export const agentsErrors = {} as const;
