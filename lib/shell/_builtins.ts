import { outputOf } from "./_output.ts";
import type { Choose, Scope, ShellValue } from "./_scope.ts";
import { type Invocation, UNKNOWN } from "./types.ts";
import { computed, literal, pathOf } from "./words.ts";

/** Applies what a builtin does to the shell's own state. */
export function applyBuiltin(invocation: Invocation, scope: Scope, choose: Choose): void {
  const { program, argv, args, cwd, stdin } = invocation;
  const operands = (): ShellValue => argv.slice(1).filter(({ text }) => !/^-./.test(text));
  const variable = (name: string): string => choose(name, scope.get(name))[0]?.text ?? UNKNOWN;
  switch (program) {
    case "cd":
    case "pushd":
    case "popd": {
      const target = program === "popd" ? "-" : (operands()[0]?.text ?? variable("HOME"));
      const next = pathOf(target === "-" ? variable("OLDPWD") : target, cwd);
      scope.set("OLDPWD", [[literal(cwd)]]);
      scope.set(".", [[literal(next)]]);
      return;
    }
    case "read":
    case "mapfile":
    case "readarray": {
      const names = operands().filter(({ text }) => /^[A-Za-z_]\w*$/.test(text));
      const lines =
        names.length === 1
          ? (stdin?.paths ??
            stdin?.text
              ?.trim()
              .split("\n", 64)
              .map((line) => literal(line)))
          : undefined;
      for (const { text } of names)
        scope.set(
          text,
          (lines ?? [computed(stdin?.feeds ?? [])]).map((word) => [word]),
        );
      return;
    }
    case "printf":
      if (args[0] === "-v" && args[1])
        scope.set(args[1], [[literal(outputOf({ ...invocation, args: args.slice(2) }).text ?? UNKNOWN)]]);
      return;
    case "unset":
      for (const { text } of operands()) scope.set(text, [[literal(text === "IFS" ? " \t\n" : "")]]);
      return;
    case "set":
      if (args.includes("--")) scope.set("@", [argv.slice(args.indexOf("--") + 2)]);
      else if (/^[^-+]/.test(args[0] ?? "")) scope.set("@", [argv.slice(1)]);
      return;
    case "shift": {
      const parameters = choose("@", scope.get("@"));
      if (parameters[0]?.text !== UNKNOWN) scope.set("@", [parameters.slice(Number(args[0] ?? 1))]);
      return;
    }
    case "alias":
      for (const word of operands()) {
        const [, name, text] = /^([^=]+)=(.*)$/s.exec(word.text) ?? [];
        if (name && text) scope.set(`alias ${name}`, [[{ ...word, text }]]);
      }
  }
}
