import { byEvidence } from "../_evidence.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules } from "../family.ts";

const RULES = defineRules({
  uninstall: {
    id: "package.uninstall",
    keys: ["package manager uninstall"],
    tier: "ordinary",
    why: "removes packages that other software may need",
    safer: "Check first what depends on them",
    example: "npm uninstall left-pad",
  },
  unpublish: {
    id: "package.unpublish",
    keys: ["withdraw a published package"],
    tier: "destructive",
    why: "withdraws a release from everyone who depends on it",
    safer: "Deprecate it, and publish a fix",
    example: "npm unpublish demo@1.0.0",
  },
});

const TAKES_VALUE = /^(?:-[CwF]|--(?:prefix|workspace|filter|cwd|dir|registry|python))$/;

/** A package manager in which `removal` matches the subcommands that uninstall. */
function manager(removal: RegExp): RuleCheck {
  return (call, context) => {
    const { args } = call;
    if (args.some((arg) => /^--(?:dry-run|simulate)$/.test(arg))) return undefined;
    const words = args.filter((arg, at) => !arg.startsWith("-") && !TAKES_VALUE.test(args[at - 1] ?? ""));
    const verb = words.find((word) => !/^(?:pip|global|tool|env)$/.test(word)) ?? "";
    return /^(?:unpublish|deprecate|yank)$/.test(verb)
      ? RULES.unpublish
      : removal.test(verb) && {
          ...RULES.uninstall,
          weigh: byEvidence(call, context, (evidence) => evidence.uninstall()),
        };
  };
}

const pip = manager(/^uninstall$/);

export const packages: Family = {
  title: "Packages",
  rules: RULES,
  hasSubcommands: true,
  programs: {
    "npm pnpm yarn bun brew": manager(/^(?:uninstall|remove|rm|un|r)$/),
    "pip pip3 pipx uv gem cargo": pip,
    "python python3": (call, context) => call.args[0] === "-m" && call.args[1] === "pip" && pip(call, context),
    "apt apt-get aptitude dnf yum zypper apk snap flatpak conda mamba micromamba": manager(
      /^(?:remove|purge|autoremove|erase|del|uninstall)$/,
    ),
    "pacman dpkg rpm": ({ program, args }) =>
      args.some((arg) =>
        (program === "pacman"
          ? /^(?:-R|--remove)/
          : program === "dpkg"
            ? /^(?:-[rP]|--remove|--purge)$/
            : /^(?:-e|--erase)/
        ).test(arg),
      ) && RULES.uninstall,
  },
};
