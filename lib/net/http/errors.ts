import { Failure } from "../../platform/errors.ts";

/** Why a request failed. `refused` is hermes' own decision and final; the network's failures may pass on a retry. */
type HttpFault = "refused" | "offline" | "network" | "timeout" | "too-large";

export class HttpError extends Failure {
  readonly fault: HttpFault;

  constructor(fault: HttpFault, message: string) {
    super(message);
    this.fault = fault;
  }
}
