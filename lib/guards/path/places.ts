import { readdirSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import type { Home } from "../../config/home.ts";
import { type Account, accounts } from "../../platform/accounts.ts";
import { quietly } from "../../platform/errors.ts";
import { lazy, remembered } from "../../platform/lazy.ts";
import { landingPath, linkTarget, pathsIn, statOf } from "../../platform/paths.ts";
import { pathRules } from "./_rules.ts";

/** A path as the rules compare it. Case and Unicode form are folded everywhere, since any one volume may ignore them. */
export function folded(path: string): string {
  const slashed = sep === "/" ? path : path.replaceAll(sep, "/").replace(/(?:[. ]+|:[^/]+)(?=\/|$)/g, "");
  if (/^[ -~]*$/.test(slashed)) return slashed.toLowerCase();
  return slashed
    .normalize("NFC")
    .replace(/\p{Cf}/gu, "")
    .toUpperCase()
    .toLowerCase();
}

export function isAtOrBelow(path: string, place: string): boolean {
  return path.startsWith(place) && (path.length === place.length || path[place.length] === "/" || place === "/");
}

const CONVENTIONAL_HOME =
  /^(?:\/(?:var\/|export\/)?home\/[^/]+|(?:[a-z]:|\/mnt\/[a-z])?\/users\/[^/]+|(?:\/private)?(?:\/var)?\/root)(?=\/|$)/;
/** Every rule's places, one to a line. */
const PLACE_LINES = lazy(() => [...new Set(pathRules().flatMap(({ places }) => places))].join("\n"));

/** The running hermes, which counts as one of the programs in a Hermes home. From source it is only Bun. */
const OWN_BINARY = basename(process.execPath, ".exe") === "bun" ? undefined : process.execPath;

/** The homes of this machine, and every name by which a path may be protected. It remembers where links led. */
export class Places {
  readonly #home: Home;
  readonly #stat: typeof statOf = remembered(statOf);
  readonly #linkTarget: typeof linkTarget = (path) =>
    this.#stat(path)?.isSymbolicLink() ? linkTarget(path) : undefined;
  readonly #accounts: () => Account[] = lazy(accounts);

  constructor(home: Home) {
    this.#home = home;
  }

  /** Where a path lands. Throws if it loops. */
  landing(path: string): string {
    return landingPath(path, this.#linkTarget);
  }

  /** Like {@link landing}, but a path that loops stands for itself. */
  landingOrSelf(path: string): string {
    return quietly(() => this.landing(path)) ?? path;
  }

  /** The home of `~name`, or the caller's own for an empty name. */
  homeOf(name: string): string {
    if (name === "") return this.#home.user;
    return (
      this.#accounts().find((account) => account.name === name)?.home ??
      `${process.platform === "darwin" ? "/Users" : "/home"}/${name}`
    );
  }

  /** Whether a folded path is some account's home folder. */
  isHome(path: string): boolean {
    return this.#ownHomes().some((home) => folded(home) === path) || CONVENTIONAL_HOME.exec(path)?.[0] === path;
  }

  /** The folded paths that name the same file as `path`, including protected names that are links to it. */
  aliasesOf(path: string): string[] {
    const own = folded(path);
    const linked = this.#links()
      .filter(({ target }) => isAtOrBelow(own, target))
      .map(({ name, target }) => name + own.slice(target.length));
    return [own, ...linked, ...this.#hardLinksTo(path), ...(path === OWN_BINARY ? ["$h/bin/hermes"] : [])];
  }

  /** A folded path relative to each home that holds it, as the rules write places: `~/…` and `$h/…`. */
  anchored(path: string): string[] {
    const below = (anchors: readonly string[], label: string): string[] =>
      anchors.filter((anchor) => isAtOrBelow(path, anchor)).map((anchor) => label + path.slice(anchor.length));
    const inHomes = below([...this.#allHomes(), ...(CONVENTIONAL_HOME.exec(path) ?? [])], "~");
    const inRoots = [
      ...below(this.#foldedHermesHomes(), "$h"),
      ...inHomes.flatMap(
        (name) =>
          /^~\/(?:\.hermes|appdata\/local\/hermes)(\/.*|)$/
            .exec(name)
            ?.slice(1)
            .map((rest) => `$h${rest}`) ?? [],
      ),
    ];
    if (inRoots.length === 0) return inHomes;
    const inHermes = inRoots.flatMap((name) => [name, name.replace(/^\$h\/profiles\/[^/]+/, "$h")]);
    // A profile can have a user home of its own.
    const inProfileHomes = inHermes.flatMap((name) =>
      isAtOrBelow(name, "$h/home") ? [`~${name.slice("$h/home".length)}`] : [],
    );
    return [...inHomes, ...inHermes, ...inProfileHomes];
  }

  /** Where the homes and the protected places that exist really are. */
  existing(): string[] {
    return [...new Set(this.#existing().map((name) => this.landingOrSelf(name)))];
  }

  #hermesHomes(): string[] {
    return [...new Set([this.#home.root, this.#home.profile])];
  }

  /** The Hermes homes in use, and those of the other profiles. */
  #everyHermesHome(): string[] {
    return [...new Set([...this.#hermesHomes(), ...pathsIn(join(this.#home.root, "profiles"))])];
  }

  readonly #foldedHermesHomes: () => string[] = lazy(() => this.#hermesHomes().map(folded));

  readonly #ownHomes: () => string[] = lazy(() => {
    const real = this.#accounts().filter(({ uid }) => uid === process.getuid?.());
    return [...new Set([this.#home.user, ...real.map(({ home }) => resolve(home))])];
  });

  readonly #allHomes: () => string[] = lazy(() => {
    const homes = [...this.#ownHomes(), ...this.#accounts().map(({ home }) => home)];
    return [...new Set(homes.map((home) => folded(home).replace(/\/$/, "")))];
  });

  /** The protected places that exist for this user, and what the protected folders among them hold directly. */
  readonly #existing: () => string[] = lazy(() => {
    const hermesHomes = this.#everyHermesHome();
    const userHomes = [...this.#ownHomes(), ...hermesHomes.map((home) => join(home, "home"))];
    const places = [
      ...userHomes.flatMap((home) => placesIn(home, "~")),
      ...hermesHomes.flatMap((home) => placesIn(home, "\\$H")),
      ...placesIn("", ""),
    ];
    const keyFolders = places.filter((place) =>
      /\/(?:\.(?:ssh|aws|kube|gnupg|azure)|gcloud|mcp-tokens|pairing|vault)$/.test(place),
    );
    return [...this.#ownHomes(), ...hermesHomes, ...places, ...keyFolders.flatMap(pathsIn)];
  });

  /** The protected names that are links, as dotfile managers make them. Their targets need the same protection. */
  readonly #links: () => { name: string; target: string }[] = lazy(() =>
    this.#existing().flatMap((name) => {
      const target = this.landingOrSelf(name);
      return target === name || /^\/(?:dev\/|$)/.test(target) ? [] : [{ name: folded(name), target: folded(target) }];
    }),
  );

  #hardLinksTo(path: string): string[] {
    const own = this.#stat(path);
    if (!own?.isFile() || own.nlink < 2) return [];
    const isSame = (other: ReturnType<typeof statOf>): boolean => other?.ino === own.ino && other.dev === own.dev;
    return this.#existing().flatMap((name) => (isSame(statOf(this.landingOrSelf(name))) ? [folded(name)] : []));
  }
}

/** The places under an anchor, given as a pattern, that exist in the folder which it stands for. */
function placesIn(folder: string, anchor: string): string[] {
  if (!exists(`${folder}/`)) return [];
  // One listing rules out most places, which is quicker than a look at each.
  const names = quietly(() => readdirSync(`${folder}/`));
  const listed = names && new Set(names.join("/").toLowerCase().split("/"));
  const found: string[] = [];
  for (const [, place = "", first = ""] of PLACE_LINES().matchAll(new RegExp(`^${anchor}(/([^/\\n]+).*)`, "gm")))
    if (listed?.has(first.toLowerCase()) !== false && exists(folder + place)) found.push(folder + place);
  return found;
}

function exists(path: string): boolean {
  return statOf(path) !== undefined;
}
