import { Failure } from "../platform/errors.ts";
import { redact } from "../redact/redact.ts";

type Reason = "no-venv" | "disabled" | "settings" | "malware" | "unverified" | "needs-upgrade" | "installer";

/** A step's failure, before it is known for which feature. */
export class InstallFailure extends Failure {
  readonly reason: Reason;
  readonly output: string;

  constructor(reason: Reason, message: string, output = "") {
    super(message);
    this.reason = reason;
    this.output = output;
  }
}

const MAX_OUTPUT = 4000;

/** Redacts text, and every URL's user and query too: an index's token there may not look like a secret. */
function masked(text: string): string {
  return redact(text.replace(/(?<=:\/\/)[^\s/]+@/g, "***@").replace(/(:\/\/[^\s?]+\?)[^\s`'")]+/g, "$1***"));
}

/** A feature that is not installed, and could not be. Nothing is retried or remembered: the next call starts afresh. */
export class FeatureUnavailable extends Failure {
  override readonly name: string = "FeatureUnavailable";
  readonly feature: string;
  readonly reason: Reason;
  /** The end of what uv or pip said, with secrets masked. Empty if neither failed. */
  readonly installerError: string;
  /** How to install it by hand. */
  readonly manualCommand: string;

  constructor(feature: string, { reason, message, output }: InstallFailure, manualCommand: string) {
    super(`${feature} is unavailable: ${masked(message)}`);
    this.feature = feature;
    this.reason = reason;
    this.installerError = masked(output.trim()).slice(-MAX_OUTPUT);
    this.manualCommand = manualCommand;
  }
}
