/** Environment variables, read once by the command and passed down. */
export type Env = Readonly<Record<string, string | undefined>>;
