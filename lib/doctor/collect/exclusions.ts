import { basename, dirname, isAbsolute, relative, sep } from "node:path";
import { UsageError } from "../../platform/errors.ts";
import { isWithin } from "../../platform/paths.ts";

type PathTest = (path: string) => boolean;

/** The globs of `--exclude`, and the paths that they have kept out of a scan. */
export class Exclusions {
  readonly matched: Set<string> = new Set();
  readonly #cwd: string;
  readonly #globs: readonly { readonly glob: Bun.Glob; readonly isName: boolean; readonly isWhole: boolean }[];

  /** Throws a UsageError for a pattern that names nothing, as an unset variable does, or that is negated. */
  constructor(patterns: readonly string[], cwd: string) {
    this.#cwd = cwd;
    this.#globs = patterns.map((pattern) => {
      const folder = pattern.replace(/(?<!\*)(?:\/\*\*)+\/?$|\/+$/, "");
      if (/^\.?$|^!/.test(folder))
        throw new UsageError(`--exclude takes what to leave out, such as test/fixtures or "*.lock", not "${pattern}"`);
      return {
        glob: new Bun.Glob(folder.replace(/^(?:\.\/)+/, "")),
        isName: !/\/./.test(pattern),
        isWhole: isAbsolute(pattern),
      };
    });
  }

  /** Adds the globs to what a project ignores below `start`. They never take `start` itself: whoever names a path wants it scanned. */
  besides(isIgnored: PathTest | undefined, start: string): PathTest {
    const covers = (path: string): boolean =>
      path !== start && isWithin(path, start) && (this.#matches(path, start) || covers(dirname(path)));
    return (path) => {
      if (!covers(path)) return isIgnored?.(path) ?? false;
      this.matched.add(path);
      return true;
    };
  }

  /** A glob with no slash is a name at any depth. Any other counts from the PATH or the working directory, or is absolute. */
  #matches(path: string, start: string): boolean {
    const relatives = [start, this.#cwd].map((base) => relative(base, path).replaceAll(sep, "/"));
    return this.#globs.some(({ glob, isName, isWhole }) => {
      if (isWhole) return glob.match(path.replaceAll(sep, "/"));
      return isName ? glob.match(basename(path)) : relatives.some((each) => glob.match(each));
    });
  }
}
