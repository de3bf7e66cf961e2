import type { Ecosystem, Package } from "../package.ts";

/** A package as one file lists it. */
export interface Entry extends Package {
  /** What the file calls this entry. It indexes the listing's lines and graph. */
  readonly key: string;
  /** The package's own file, in an installed tree. */
  readonly path?: string;
  readonly evidence?: InstalledPackage["evidence"];
  /** The MCP server that it is started as. */
  readonly server?: string;
  /** Where its version is written, if that is in a related file. */
  readonly pinnedAt?: { readonly path: string; readonly line: number };
}

/** A package on disk, and the file and line that state its version. */
export interface InstalledPackage extends Package {
  readonly path: string;
  readonly line: number;
  /** `recorded`: the install states its origin. `tagged`: it shows only that an address was installed, not a name. */
  readonly evidence?: "recorded" | "tagged" | undefined;
}

/** Who depends on whom, by entry key. */
export interface Graph {
  /** What the project and its workspace members ask for themselves. */
  readonly direct: readonly string[];
  readonly dependencies: ReadonlyMap<string, readonly string[]>;
}

/** A command in a file, which may install packages by name. */
export interface Script {
  /** Shell text, or the arguments of a program that is started without a shell. */
  readonly command: string | readonly string[];
  /** The values that the file gives to its variables. */
  readonly variables: ReadonlyMap<string, string>;
  readonly span: () => readonly [firstLine: number, lastLine: number];
}

/** What a reader finds in one file. Lines and the graph are worked out only if a report needs them. */
export interface Listing {
  readonly entries: readonly Entry[];
  readonly lines: () => ReadonlyMap<string, number>;
  readonly graph?: () => Graph;
  /** Parts that could not be understood, although the rest could. */
  readonly problems?: readonly string[];
  /** Parts that are sound, but that hermes does not read, such as a computed list. They fail only a strict scan. */
  readonly unread?: readonly string[];
  /** Evidence that the file is cut short, although it parses. */
  readonly cut?: string | undefined;
  /** Dependencies that would have come after the last entry. */
  readonly lacks?: readonly string[];
  /** Requirements files that this one pulls in. */
  readonly includes?: readonly string[];
  /** Why one that is not there is no fault of the file: they are inferred from code, or its tool goes on without them. */
  readonly includesAre?: "guessed" | "optional";
  /** Its commands. `readSource` adds what they install to the entries. */
  readonly scripts?: readonly Script[] | undefined;
  /** The project that a manifest describes. */
  readonly project?: { readonly name?: string | undefined; readonly version?: string | undefined };
  /** Globs for the folders of the workspace's members. */
  readonly members?: readonly string[];
  /** The file came with an installed package, so it is no source. */
  readonly isShipped?: true;
}

/** The text of another file, from where the one being read came: the disk, git's index or a commit. Undefined if there is none. */
export type RelatedReader = (path: string) => string | undefined;

/** One kind of dependency file. */
export interface Format {
  readonly name: string;
  /** None for a list whose entries may be of any. */
  readonly ecosystem?: Ecosystem;
  /** A `lock` settles what a `manifest` asks for. A `list` stands alone. */
  readonly role: "lock" | "manifest" | "list";
  /** Tested against the file's name. Without it, the name must be one of `endings` and no more. */
  readonly fileName?: Pick<RegExp, "test">;
  /** How those names can end, which spares the walk and `--history` a look at every file. `*` is any text. */
  readonly endings: readonly string[];
  /** A further test of the whole path, with forward slashes. */
  readonly path?: RegExp;
  /** How the names of the files that decide its versions end. `--staged` and `--history` follow changes to those. */
  readonly relatedEndings?: readonly string[];
  /** For a name that mostly lists nothing, such as `*.py`: what the text must hold. Other such files are passed over. */
  readonly mark?: RegExp;
  /** Its files may include requirements files. */
  readonly hasIncludes?: true;
  /** Reads a file, whose line ends are `\n`. Throws a FormatError if the text as a whole cannot be trusted. */
  readonly read: (text: string, path: string, related: RelatedReader) => Listing;
}

/** Any place that lists packages, once read. */
export interface Located extends Listing {
  readonly path: string;
  readonly format: string;
}

/** A dependency file or a folder of installed packages. */
export interface Source extends Located {
  readonly ecosystem?: Ecosystem | undefined;
  readonly role: Format["role"] | "installed";
  /** The other files that its reader looked for. */
  readonly related?: readonly string[];
}

/** Something that could not be read, so that a clean result would be a guess. */
export interface Problem {
  readonly path: string;
  readonly message: string;
}

/** What a scan read, and what it could not. All paths are absolute. */
export interface Inventory {
  readonly sources: Source[];
  /** Every dependency file that was read, even a manifest that its lockfile settles, and which so is no source. */
  readonly files: string[];
  readonly problems: Problem[];
  readonly ignored: string[];
  readonly setAside: string[];
  /** Files with a watched name. */
  readonly spotted: string[];
}
