import { posix } from "node:path";
import { findPaths } from "./launchers/find.ts";
import { type Invocation, type Stream, UNKNOWN } from "./types.ts";
import { literal, pathOf } from "./words.ts";

/** What a command prints, as far as that can be told without running it. */
export function outputOf(invocation: Invocation): Omit<Stream, "feeds"> {
  const { program, args, stdin, writtenInputs, cwd } = invocation;
  switch (program) {
    case "echo": {
      const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
      // Whether echo reads escapes depends on the shell, and reading them hides nothing.
      return { text: `${unescaped(args.slice(start < 0 ? args.length : start).join(" "))}\n` };
    }
    case "printf":
      return { text: formatted(args[0] === "--" ? args.slice(1) : args) };
    case "cat":
      if (args.every((arg) => arg === "-")) return { text: stdin?.text ?? writtenInputs[0] };
      return args.length === 1 ? { text: writtenInputs[0] } : {};
    case "tee":
      return { text: stdin?.text };
    case "pwd":
      return { text: cwd };
    case "which":
    case "command":
    case "type": {
      const names = args.filter((arg) => !arg.startsWith("-"));
      return names.length === 1 && (program === "which" || /^-[vpP]$/.test(args[0] ?? ""))
        ? { text: `/usr/bin/${names[0]}` }
        : {};
    }
    case "dirname":
      return args.length === 1 && !args[0]?.includes(UNKNOWN) ? { text: posix.dirname(args[0] ?? "") } : {};
    case "realpath":
    case "readlink": {
      const [path, ...others] = args.filter((arg) => !/^-[fem]$/.test(arg));
      const resolves = program === "realpath" || args.length === 2;
      return resolves && path && others.length === 0 && !path.includes(UNKNOWN) ? { text: pathOf(path, cwd) } : {};
    }
    case "ls":
      return listed(invocation);
    case "mktemp":
      return { text: `/tmp/tmp.${UNKNOWN}` };
    case "find":
      return { paths: findPaths(invocation) };
    default:
      return {};
  }
}

/** The paths that `ls` prints, if it prints bare names: all in the working directory, or with `-d` the operands. */
function listed(invocation: Invocation): Omit<Stream, "feeds"> {
  const { argv, args } = invocation;
  const options = args.filter((arg) => arg.startsWith("-")).join("");
  if (!/^[-1aAd]*$/.test(options)) return {};
  const operands = argv.slice(1).filter(({ text }) => !text.startsWith("-"));
  const everything = operands.length === 0 ? [{ ...literal("./*"), isGlob: true }] : [];
  const paths = options.includes("d") ? operands : everything;
  return paths.length > 0 ? { paths: paths.map((path) => ({ ...path, feeds: [invocation] })) } : {};
}

function unescaped(text: string): string {
  return text.replace(
    /\\(?:x([\da-f]{1,2})|0?([0-7]{1,3})|([nt\\]))/gi,
    (written, hex?: string, octal?: string, letter?: string) => {
      if (letter) return { n: "\n", t: "\t", "\\": "\\" }[letter] ?? written;
      return String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal ?? "0", 8));
    },
  );
}

const MAX_OUTPUT = 65_536;

function formatted([format = "", ...values]: readonly string[]): string | undefined {
  const pattern = unescaped(format);
  let text = "";
  let used = 0;
  do {
    const before = used;
    text += pattern.replace(/%[-\d.]*([a-zA-Z%])/g, (_, kind: string) => {
      if (kind === "%") return "%";
      const value = values[used++] ?? "";
      return kind === "s" ? value : kind === "b" ? unescaped(value) : UNKNOWN;
    });
    if (used === before) break;
    if (text.length > MAX_OUTPUT) return undefined;
  } while (used < values.length);
  return text;
}
