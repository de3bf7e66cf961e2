// Podman's own filter is a list of what passes, and lets the keyrings, ptrace and user namespaces through.
import * as v from "valibot";
import { jsonAs } from "../../platform/data.ts";
import { textOf } from "../_files.ts";
import { errnoOf, type RefusedCall } from "./refused.ts";

/** Where Podman looks for it, the administrator's first. */
const PROFILES: readonly string[] = ["/etc/containers/seccomp.json", "/usr/share/containers/seccomp.json"];

const Profile = v.looseObject({ syscalls: v.array(v.looseObject({ names: v.array(v.string()) })) });

/** A profile cannot except one value from a call that passes. These calls keep Podman's rules; a container has its own terminal. */
const LEFT_ALONE: readonly string[] = ["ioctl", "socket", "socketcall"];

/** Podman's profile without the refused calls, as JSON. Undefined if it is not on this machine, as on macOS. */
export function tightenedProfile(refused: readonly RefusedCall[]): string | undefined {
  const profile = jsonAs(Profile, PROFILES.map((path) => textOf(path)).find(Boolean));
  if (!profile) return undefined;
  const calls = refused.filter(({ name }) => !LEFT_ALONE.includes(name));
  const kept = profile.syscalls
    .map((rule) => ({ ...rule, names: rule.names.filter((name) => !calls.some((call) => call.name === name)) }))
    .filter(({ names }) => names.length > 0);
  return JSON.stringify({ ...profile, syscalls: [...kept, ...calls.flatMap(rulesFor)] });
}

function rulesFor(call: RefusedCall): object[] {
  const { name, when } = call;
  const refusal = { names: [name], action: "SCMP_ACT_ERRNO", errnoRet: errnoOf(call) };
  if (!when) return [refusal];
  const masked = (valueTwo: number): object[] => [
    { index: when.argument, op: "SCMP_CMP_MASKED_EQ", value: when.mask, valueTwo },
  ];
  return [
    { ...refusal, args: masked(when.value) },
    { names: [name], action: "SCMP_ACT_ALLOW", args: masked(0) },
  ];
}
