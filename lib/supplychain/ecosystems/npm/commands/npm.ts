import { Arguments, abbreviated } from "../../../installs/arguments.ts";
import { RESOLVES } from "../../../installs/specs.ts";
import type { Install } from "../../../installs/types.ts";
import type { InstallKind, Subcommand } from "./actions.ts";
import { audits, creates, dispatch, installs, runs, stores } from "./actions.ts";
import { GRAMMARS } from "./options.ts";

const LOCKFILES = ["npm-shrinkwrap.json", "package-lock.json", "yarn.lock"];

const as =
  (kind: InstallKind): Subcommand[1] =>
  (args, operands) =>
    installs(args, operands, LOCKFILES, kind);

const SUBCOMMANDS: readonly Subcommand[] = [
  [abbreviated("add i|nstall isnt|all it install-t|est installTest"), as("install")],
  [
    abbreviated(`ci ic cit sit clean-install|-test install-cl|ean isntall-|clean install-ci|-test cleanInstall|Test
      installClean installCiTest`),
    as("clean"),
  ],
  [abbreviated("u up|date upg|rade ud|pate"), as("update")],
  [abbreviated("cr|eate ini|t inn|it"), creates],
  [abbreviated("exe|c x"), (args, operands) => runs(args, operands, true)],
  // A name that is not linked yet is installed from the registry.
  [abbreviated("ln lin|k"), (args, operands) => (operands.length > 0 ? as("install")(args, operands) : RESOLVES)],
  [abbreviated("ddp ded|upe"), (args) => installs(args, [], LOCKFILES, "install")],
  [abbreviated("pa|ck"), (_, specs) => (specs.length > 0 ? { specs } : undefined)],
  [abbreviated("ca|che"), stores],
  [abbreviated("aud|it"), audits],
  [abbreviated("un uni|nstall unl|ink rem|ove rm r pru|ne find-|dupes shr|inkwrap"), () => RESOLVES],
];

export function readNpm(words: readonly string[]): Install | undefined {
  return dispatch(new Arguments(words, GRAMMARS.npm), SUBCOMMANDS);
}
