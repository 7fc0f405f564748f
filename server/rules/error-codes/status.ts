/** The HTTP status that REST answers for a code. It carries the type of that code's details, for the compiler alone. */
export type Status<Details> = number & { details?: Details };
