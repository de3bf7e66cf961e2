import { secretKindOf } from "../../redact/names.ts";
import type { Analysis } from "../../shell/analyze.ts";
import type { Invocation, Word } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import type { Access } from "../path/protected.ts";
import type { Finding } from "../verdict.ts";
import type { Write } from "./_files.ts";
import { printedBy, transferOf } from "./_files.ts";

/** The part of a `RuleContext` that following data needs. */
interface CommandFacts {
  readonly analysis: Analysis;
  readonly writesOf: (call: Invocation) => readonly Write[];
  readonly protections: (access: Access, word: Pick<Word, "text">, call: Invocation) => Finding[];
}

/** What went into a piece of data, however many pipes, substitutions and files ago. */
interface DataOrigin {
  readonly download?: Invocation | undefined;
  readonly decoder?: Invocation | undefined;
  /** The command that read a credential. */
  readonly secret?: Invocation | undefined;
}

const DOWNLOADER =
  /^(?:w?curl|curlie|wget2?|e?links|httpie|fetch|https?|xhs?|aria2c|lynx|w3m|lwp-request|nc|ncat|netcat|socat|iwr|irm|invoke-(?:webrequest|restmethod))$/;
const KEEPS_SECRETS = /^(?:gh|gpg2?|aws|gcloud|security)$/;
const PRINTS_SECRET =
  /^auth (?:token|print-access-token)|--export-secret-|^configure export-credentials|^(?:find-\w+-password|dump-keychain)/;
/** Files that anyone here may read, but that tell a stranger about the machine's accounts or what they did. */
const ABOUT_ACCOUNTS =
  /^(?:\/private)?\/(?:etc\/(?:passwd|group|sudoers)(?:-|\.d\/.*)?|var\/log\/(?:auth\.log|secure|[wb]tmp))$|\/\.\w+_history$/;
/** The same, about the machine. Copying one to a server is routine, but pasting it into a request is not. */
const ABOUT_MACHINE = /^(?:\/private)?\/etc\/(?:hosts|hostname|fstab|crontab|machine-id|ssh\/.*(?<!\.pub))$/;
const ARCHIVER = /^(?:tar|zip|gzip|bzip2|xz|zstd|7z|openssl|gpg)$/;

/** Follows data through a command line. Commands come in the order in which they start, so one pass is enough. */
export class Origins {
  readonly #context: CommandFacts;
  readonly #outputs = new Map<Invocation, DataOrigin>();
  readonly #streams = new Map<readonly Invocation[], DataOrigin>();
  readonly #files = new Map<string, DataOrigin>();

  constructor(context: CommandFacts) {
    this.#context = context;
    for (const call of context.analysis.invocations) this.#follow(call);
  }

  /** The origin of what these commands printed. */
  ofOutput(feeds: readonly Invocation[] | undefined): DataOrigin {
    if (!feeds?.length) return {};
    const origin = this.#streams.get(feeds) ?? merged(feeds.map((feed) => this.#outputs.get(feed)));
    this.#streams.set(feeds, origin);
    return origin;
  }

  /** The origin of a file that the command line itself wrote. */
  ofFile(file: Word | undefined, { cwd }: Invocation): DataOrigin {
    return (file && this.#files.size > 0 && this.#files.get(pathOf(file.text, cwd))) || {};
  }

  #follow(call: Invocation): void {
    const { program, argv, args, stdin } = call;
    const copied = program === "cp" || program === "mv" ? transferOf(call).sources : [];
    const read = ARCHIVER.test(program) ? packedBy(call) : [...printedBy(call), ...copied];
    const isDownload = DOWNLOADER.test(program) || (/^hermes(?:-guard)?$/.test(program) && args[0] === "fetch");
    const isSecret =
      read.some((file) => this.#context.protections("read", file, call).length > 0) ||
      read.some((file) => isAboutAccounts(file, call) || (call.output !== "shown" && isAboutMachine(file, call))) ||
      (program === "getent" && args.length === 1 && /^(?:passwd|shadow)$/.test(args[0] ?? "")) ||
      (KEEPS_SECRETS.test(program) && PRINTS_SECRET.test(args.slice(0, 8).join(" "))) ||
      (/^(?:env|printenv|set)$/.test(program) && args.every((arg) => secretKindOf(arg))) ||
      (/^(?:echo|printf)$/.test(program) && argv.some(holdsSecretVariable));
    const origin = merged([
      {
        download: isDownload ? call : undefined,
        decoder: decodes(call) ? call : undefined,
        secret: isSecret ? call : undefined,
      },
      this.ofOutput(stdin?.feeds),
      ...argv.map(({ feeds }) => this.ofOutput(feeds)),
      ...read.map((file) => this.ofFile(file, call)),
    ]);
    // A response is not the credential that was sent to get it.
    const output = isDownload ? { download: call } : origin;
    this.#outputs.set(call, output);
    if (!output.download && !output.decoder && !output.secret) return;
    for (const { target, how } of this.#context.writesOf(call))
      if (how !== "delete") this.#files.set(pathOf(target.text, call.cwd), output);
  }
}

export function isAboutAccounts({ text }: Word, { cwd }: Invocation): boolean {
  return ABOUT_ACCOUNTS.test(pathOf(text, cwd));
}

export function isAboutMachine({ text }: Word, { cwd }: Invocation): boolean {
  return ABOUT_MACHINE.test(pathOf(text, cwd));
}

/** The words of an archiver that may name a file which it reads. */
export function packedBy({ argv }: Invocation): Word[] {
  return argv.filter(({ text }, at) => at > 0 && !text.startsWith("--exclude") && argv[at - 1]?.text !== "--exclude");
}

export function holdsSecretVariable({ variables }: Word): boolean {
  return variables.some((name) => secretKindOf(name) !== undefined);
}

function decodes({ program, args }: Invocation): boolean {
  const has = (pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
  if (/^(?:base(?:32|64|nc)|openssl|gpg|gzip|xz|bzip2|zstd)$/.test(program))
    return has(/^(?:-[a-z]?[dD][a-z]?|--dec\w*)$/);
  return program === "xxd" ? has(/^-p?r/) : /^(?:tr|rev|uudecode|gunzip|[bx]?zcat)$/.test(program);
}

function merged(origins: readonly (DataOrigin | undefined)[]): DataOrigin {
  const first = (kind: keyof DataOrigin): Invocation | undefined => origins.find((origin) => origin?.[kind])?.[kind];
  return { download: first("download"), decoder: first("decoder"), secret: first("secret") };
}
