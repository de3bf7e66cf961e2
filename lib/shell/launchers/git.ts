import { type OptionParser, optionParser } from "../options.ts";
import { joined, partOf } from "../words.ts";
import type { Launch, Launcher } from "./launch.ts";

/** The options that stand before git's subcommand. */
export const gitOptions: OptionParser = optionParser(
  "C= c= git-dir= work-tree= namespace= config-env= super-prefix=",
  "stop",
);

const rebaseOptions = optionParser("x|exec=");
const RUNS_ITS_VALUE = /^(?:core\.(?:pager|editor|sshcommand|fsmonitor)|sequence\.editor|diff\.external|pager\.\w+)$/i;

/** The shell text that git runs: from aliases, from some settings, and for a few subcommands. */
export const git: Launcher = (words, { argv }) => {
  const options = gitOptions(words);
  const [verb, ...rest] = options.operands;
  const launches = options.values("c").flatMap((setting): Launch[] => {
    const [, name = "", value = ""] = /^([^=]*)=(.*)$/s.exec(setting.text) ?? [];
    if (RUNS_ITS_VALUE.test(name)) return [{ script: partOf(setting, value) }];
    if (name !== `alias.${verb?.text}`) return [];
    return [
      {
        script: joined([
          ...(value.startsWith("!") ? [] : argv.slice(0, 1)),
          partOf(setting, value.replace(/^!/, "")),
          ...rest,
        ]),
      },
    ];
  });
  const after = (marker: string): typeof rest => {
    const at = rest.findIndex(({ text }) => text === marker);
    const command = at < 0 ? [] : rest.slice(at + 1);
    return command.slice(
      Math.max(
        0,
        command.findIndex(({ text }) => !text.startsWith("-")),
      ),
    );
  };
  if (verb?.text === "submodule") launches.push({ script: joined(after("foreach")) });
  if (verb?.text === "bisect") launches.push({ argv: after("run") });
  if (verb?.text === "rebase")
    launches.push(
      ...rebaseOptions(rest)
        .values("exec")
        .map((script) => ({ script })),
    );
  return launches.map((launch) => ({ ...launch, cwd: options.value("C") }));
};
