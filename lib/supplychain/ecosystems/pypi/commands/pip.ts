import { Arguments, anyWord, grammar } from "../../../installs/arguments.ts";
import { RESOLVES } from "../../../installs/specs.ts";
import type { Install, Spec } from "../../../installs/types.ts";
import { COMMON_SWITCHES, extras, groupOptions, localProjects, runsTool } from "./options.ts";

const PIP = grammar(
  `r requirem* c constrain* build-constraint e editable t target i index-url pypi-url extra-index-url f find-links C config-settings
   platform python python-version implementation abi root prefix src upgrade-strategy global-option progress-bar report
   root-user-action log proxy retries timeout exists-action trusted-host cert client-cert cache-dir use-feature
   use-deprecated keyring-provider group d dest w wheel-dir only-binary no-binary`,
  `${COMMON_SWITCHES} user I ignore-* require-* prefer-binary break-system-packages disable-* use-pep517`,
);

const PIPX = grammar(
  "spec with python python-args pip-args i index-url backend cooldown fetch-python suffix preinstall r requirement",
  `${COMMON_SWITCHES} f e editable global path pypackages include-* system-site-packages fetch-missing-python`,
);

export function readPip(words: readonly string[]): Install | undefined {
  const args = new Arguments(words, PIP);
  // Downloading or building a source package runs its setup.py.
  const command = args.subcommand(/^(?:install|download|wheel|lock)$/);
  if (!command || args.has("h", "help")) return undefined;
  if (command.name === "lock") return RESOLVES;
  return {
    specs: command.operands,
    lists: [...args.values("r", ...abbreviations("requirement")), ...localProjects(args, command.operands)],
    constraints: args.values("c", ...abbreviations("constraint")),
    skipsDependencies: args.has("no-deps", "no-dependencies", "require-hashes"),
    groups: groupOptions(args),
    script: args.value("requirements-from-script"),
  };
}

function abbreviations(option: string): string[] {
  return [3, 2, 1, 0].map((cut) => option.slice(0, option.length - cut));
}

const PIPX_COMMANDS = anyWord(
  "run install upgrade reinstall inject runpip install-all upgrade-all reinstall-all upgrade-shared",
);

export function readPipx(words: readonly string[]): Install | undefined {
  const { name, rest = [] } = new Arguments(words, PIPX, "stop").subcommand(PIPX_COMMANDS) ?? {};
  if (name === undefined) return undefined;
  if (name === "runpip") return readPip(rest.slice(1));
  const args = new Arguments(rest, PIPX, name === "run" ? "stop" : "any");
  if (args.has("h", "help")) return undefined;
  if (name.includes("-")) return RESOLVES;
  const isScript = ({ text }: Spec): boolean => args.has("path") || text.endsWith(".py");
  const script = args.operands.find(isScript)?.text;
  if (name === "run") return { ...runsTool(args, "spec"), ...(args.has("path") && { specs: extras(args) }), script };
  return {
    specs: [...args.operands.slice(name === "inject" ? 1 : 0), ...extras(args)],
    lists: args.values("r", "requirement"),
    script,
  };
}
