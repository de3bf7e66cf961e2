// tirith 0.3.3 sends the packages that a command names to OSV and deps.dev. No flag or variable stops that, only a
// policy file of its own, and one of ours would take the place of the user's. So it is not shown such a command.
import { Failure } from "../../platform/errors.ts";
import type { TirithOptions } from "./options.ts";

// tirith reads commands by rules of its own, so these go by the words, and take more for an install than it would.
const MANAGER =
  /(?<![\w-])(?:pip[\d.]*|pipx|uvx?|poetry|npm|npx|pnpm|pnpx|yarn|bunx?|deno|cargo|gem|go|composer|dotnet|mvnw?|gradlew?)(?![\w-])/i;
const RUNNER = /^(?:npx|pnpx|bunx|uvx|pipx|mvnw?|gradlew?)$/i;
const FETCHING_VERB = /\s(?:install|i|in|add|a|get|require|exec|x|dlx|tool|update|upgrade)[ \t]+[^\s;&|]/i;
/** Words that may be a package's name, without and with the colon of Maven's. */
const NAMES: readonly RegExp[] = [/@?\w[\w./-]*/g, /\w[\w.-]*:[\w.-]+/g];

/** Throws a Failure if tirith would send a name that is to stay on this machine. */
export async function refuseToLeak(text: string, { config, offline }: TirithOptions): Promise<void> {
  const rest = afterInstaller(text.replace(/\\\n|["'\\]/g, ""));
  if (rest === undefined) return;
  if (offline) throw new Failure("it would look the packages up online, and hermes is offline");
  const globs = config.settings["security.osv.private_packages"];
  if (globs.length === 0) return;
  const isPrivate = (await import("../../supplychain/osv/live.ts")).privateTest(globs);
  if (NAMES.some((pattern) => rest.match(pattern)?.some((name) => isPrivate({ name }))))
    throw new Failure("it would send the name of a private package to OSV and deps.dev");
}

/** The text after the first package manager's name, if it may go on to name a package. */
function afterInstaller(text: string): string | undefined {
  const found = MANAGER.exec(text);
  if (!found) return undefined;
  const rest = text.slice(found.index + found[0].length);
  const hasRunner = text.split(/[^\w-]+/).some((word) => RUNNER.test(word));
  return hasRunner || FETCHING_VERB.test(rest) ? rest : undefined;
}
