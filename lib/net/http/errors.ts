import { Failure } from "../../platform/errors.ts";

/** `refused` is hermes' own decision and final. The network's failures may pass on another try. */
type HttpFault = "refused" | "offline" | "network" | "timeout" | "too-large";

export class HttpError extends Failure {
  readonly fault: HttpFault;

  constructor(fault: HttpFault, message: string) {
    super(message);
    this.fault = fault;
  }
}
