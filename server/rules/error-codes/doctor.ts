export const doctorErrors = {} as const;
