/** An error that a person can act on. It is printed as its message alone, never with a stack trace. */
export class ExpectedError extends Error {}

/** A wrong command line or a broken settings file. */
export class UsageError extends ExpectedError {}

/** A sound request that was refused or could not be carried out. */
export class Failure extends ExpectedError {}

/** Content that is not what its format requires. The message leaves the file's name to whoever read it. */
export class FormatError extends ExpectedError {}

const SYSTEM_ERRORS: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EDQUOT: "disk quota exceeded",
  EFBIG: "file size limit exceeded",
  EISDIR: "is a folder",
  ELOOP: "too many levels of symbolic links",
  ENAMETOOLONG: "path too long",
  ENOENT: "no such file or folder",
  ENOSPC: "no space left on device",
  ENOTDIR: "not a folder",
  ENXIO: "not a regular file",
  EPERM: "operation not permitted",
  EROFS: "read-only file system",
};

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Whether an error only says that a path is not there. */
export function isMissing(error: unknown): boolean {
  const code = errorCode(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

/** The cause of an error in plain words, without the path or the system call. */
export function causeOf(error: unknown): string {
  return SYSTEM_ERRORS[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

/** What `work` returns, or undefined if it throws. For a guess or a chore whose failure changes nothing. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** What `work` returns; or undefined, once the cause of its failure is added to `problems` under `path`. */
export function noting<T>(problems: { path: string; message: string }[], path: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    problems.push({ path, message: causeOf(error) });
    return undefined;
  }
}

/** What `work` returns. Whatever it throws becomes an error of this kind, worded "<subject>: <cause>". */
export function failingAs<T>(Kind: typeof ExpectedError, subject: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Kind(`${subject}: ${causeOf(error)}`);
  }
}
/** A program that could not be started. */
export class ExecError extends ExpectedError {
  readonly isMissing: boolean;

  constructor(program: string, code: string | undefined) {
    const error = Object.assign(new Error(code ?? "it could not be started"), { code });
    super(`${program}: ${code === "ENOENT" ? "command not found" : causeOf(error)}`);
    this.isMissing = code === "ENOENT";
  }
}
