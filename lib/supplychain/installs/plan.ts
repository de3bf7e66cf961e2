import type { Invocation } from "../../shell/mod.ts";
import { isUnresolved } from "./_specs.ts";
import { CARGO_MANAGERS } from "./cargo.ts";
import { NPM_MANAGERS } from "./npm.ts";
import { managerNameOf } from "./programs.ts";
import { PYTHON_MANAGERS } from "./python.ts";
import { RUBY_MANAGERS } from "./ruby.ts";
import type { Install, Manager, Request } from "./types.ts";

const MANAGERS: Readonly<Record<string, Manager>> = {
  ...NPM_MANAGERS,
  ...PYTHON_MANAGERS,
  ...CARGO_MANAGERS,
  ...RUBY_MANAGERS,
};

/** What one call would install, as far as its arguments say. */
export interface Plan extends Install {
  readonly call: Invocation;
  readonly requests: readonly Request[];
  /** A variable hides a package or its version. */
  readonly isUnresolved: boolean;
}

/** The installs among some calls. It reads no file. */
export function plansOf(calls: readonly Invocation[]): Plan[] {
  return calls.flatMap((call) => {
    const manager = MANAGERS[managerNameOf(call) ?? ""];
    const install = manager?.read(call.args);
    if (!manager || !install) return [];
    const requests = install.specs.flatMap(({ text, isDoubtful }) => {
      const request = text.length <= 2000 ? manager.request(text) : undefined;
      return request ? [{ ...request, isDoubtful }] : [];
    });
    const isHidden = install.specs.some(({ text, isDoubtful }) => !isDoubtful && isUnresolved(text));
    return [{ ...install, call, requests, isUnresolved: isHidden }];
  });
}
