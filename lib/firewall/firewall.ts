import { chmodSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Settings } from "../config/schema.ts";
import { textsOf } from "../guards/command/context.ts";
import { isAddress } from "../guards/url/address.ts";
import type { Route } from "../guards/url/guard.ts";
import { hostOf, isLocalName } from "../guards/url/host.ts";
import { authorityOf, destinationOf } from "../net/proxy/hosts.ts";
import { originOf, type ProxyRequest } from "../net/proxy/request.ts";
import type { Env } from "../platform/env.ts";
import { quietly } from "../platform/errors.ts";
import { statOf } from "../platform/paths.ts";
import { findProgram } from "../platform/programs.ts";
import { pathOf } from "../shell/words.ts";
import { pemSources, textsIn } from "../supplychain/ecosystems/access.ts";
import type { SettingsPlace } from "../supplychain/ecosystems/settings.ts";
import { packageId } from "../supplychain/ecosystems/table.ts";
import { isSettled } from "../supplychain/installs/fetching.ts";
import type { InstallPlan } from "../supplychain/installs/plan.ts";
import type { RequestedPackage } from "../supplychain/installs/types.ts";
import type { Package } from "../supplychain/package.ts";
import type { Vetter } from "../supplychain/vet.ts";
import type { Answer } from "./answers.ts";
import { certificatesFor } from "./authority.ts";
import type { Refresh } from "./clients/client.ts";
import { generalTrust } from "./clients/client.ts";
import { commonVariables } from "./clients/common.ts";
import type { ManagerRequest } from "./inspector.ts";
import { Inspector } from "./inspector.ts";
import { Ledger } from "./ledger.ts";
import type { LockedPackage } from "./lockfiles.ts";
import { ProjectFiles } from "./lockfiles.ts";
import type { ManagerUse } from "./managers.ts";
import { bypassesOf, distrustsOf, managersFor, projectFolderOf } from "./managers.ts";
import { type HiddenVersions, rangeOf } from "./outcome.ts";
import { Registries, registryAt } from "./registries.ts";
import { vetRunnerCaches } from "./runner-caches.ts";
import { type Grant, grantsOf, type Outside, standInsFor } from "./sandboxed/grants.ts";
import { type Boundary, type Reach, SandboxedUpstream } from "./sandboxed/upstream.ts";
import { Screen } from "./screen.ts";
import { serveRegistries } from "./server.ts";
import { TrustFiles } from "./trust.ts";
import { managersRoute, Upstream } from "./upstream.ts";

export interface FirewallOptions {
  /** The command as it will be started, and the installs in it. */
  readonly argv: readonly string[];
  readonly plans: readonly InstallPlan[];
  readonly place: SettingsPlace & { readonly cwd: string };
  readonly settings: Settings;
  readonly minAgeMs: number;
  readonly now: Date;
  readonly vetter: Vetter;
  /** Off in a sandbox that needs only the way to its registries, and their logins. */
  readonly isVetting: boolean;
  /** Whether any manager may fetch, and not only those that the plans call. */
  readonly isForAll: boolean;
  /** In a sandbox: its own rules for what may be reached, and what lies outside it. */
  readonly sandbox?: (Boundary & Pick<Outside, "env" | "project">) | undefined;
}

/** What a run came to. */
export interface FirewallResult {
  readonly ledger: Ledger;
  readonly outcomes: readonly HiddenVersions[];
  /** The malware in the lockfiles that the run wrote. */
  readonly locked: readonly (LockedPackage & { readonly ids: readonly string[] })[];
}

/** Matches the path or the headers of a request that only a package manager makes. */
const REGISTRY_REQUEST = /\/-\/[^?]*\.tgz|\.whl\b|^accept:.*application\/vnd\.(?:npm|pypi)\./im;

/** Stands between package managers and their registries for one run. A proxy hands it the connections that it opens. */
export class Firewall implements Disposable {
  /** The command, with an option added if only that makes its manager trust the run's authority. */
  readonly argv: readonly string[];
  /** Removed at the end. It holds no secret. */
  readonly folder: string;
  readonly certificateFolder: string;
  /** Why no registry can be opened in this run. The command then runs as it would without the firewall. */
  readonly obstacles: readonly string[];
  /** For a sandbox: the variables in which a manager would miss the token that is added out here. */
  readonly standIns: Env;
  readonly ledger: Ledger = new Ledger();
  readonly #options: FirewallOptions;
  readonly #managers: readonly ManagerUse[];
  readonly #files: ProjectFiles;
  readonly #registries: Registries;
  readonly #grants: readonly Grant[];
  readonly #upstream: Upstream;
  readonly #sandboxed: SandboxedUpstream | undefined;
  readonly #inspector: Inspector;
  readonly #trust: TrustFiles;
  readonly #resources = new DisposableStack();

  constructor(options: FirewallOptions) {
    const { plans, place, settings, minAgeMs, now, vetter, sandbox } = options;
    const { ledger } = this;
    this.#options = options;
    this.#files = new ProjectFiles(
      [...new Set([place.cwd, ...plans.flatMap((plan) => projectFolderOf(plan) ?? [])])],
      plans.flatMap(listsOf),
    );
    this.#managers = managersFor(plans, place, this.#files);
    const fetching = this.#managers.filter(({ plan }) => plan ?? options.isForAll);
    const vouched = settings["security.firewall.registries"];
    const outside = sandbox && { ...sandbox, vouched, indexes: this.#files.indexes() };
    this.#grants = outside ? fetching.flatMap((use) => grantsOf(use, outside)) : [];
    this.standIns = Object.assign({}, ...(outside ? fetching.map((use) => standInsFor(use, outside)) : []));
    this.#registries = registriesOf(this.#managers, this.#files, this.#grants, options);
    const screen = new Screen({
      vetter,
      cutoff: minAgeMs > 0 ? now.getTime() - minAgeMs : undefined,
      ageExempt: settings["security.firewall.age_exempt"],
      isPinned: (release) => this.#files.isPinned(release),
      warn: (message) => ledger.warn(message),
    });
    this.#sandboxed = sandbox && new SandboxedUpstream(this.#registries, this.#grants, sandbox);
    this.#upstream = this.#sandboxed ?? new Upstream(this.#registries, managersRoute, true);
    this.#inspector = new Inspector(this.#registries, this.#upstream, screen, ledger);
    for (const request of plans.flatMap(({ requests }) => requests)) ledger.ranges.note(request, rangeOf(request));

    const { hosts } = this.#registries;
    // Through a proxy, npm checks the certificate of a bare address against this name.
    const { authority, ...tls } = certificatesFor(hosts.some(isAddress) ? [...hosts, "localhost"] : hosts, now);
    this.folder = this.#resources.adopt(makeFolder(), (folder) => rmSync(folder, { recursive: true, force: true }));
    this.certificateFolder = join(this.folder, "certificates");
    this.#trust = new TrustFiles(this.certificateFolder, authority);
    const onDistrust = (): void =>
      ledger.warn(
        "a program rejected the firewall's certificate: it has a list of authorities that hermes could not add to",
      );
    for (const scheme of ["http:", "https:"]) {
      const server = { tls: scheme === "https:" ? tls : undefined, answer: this.#answer.bind(this), onDistrust };
      this.#resources.use(serveRegistries(this.#socketFor(scheme), server));
    }

    const trustOptions = this.#managers.map((use) => this.#trustOptionFor(use));
    this.argv = [...options.argv, ...trustOptions.flatMap((option) => option ?? [])];
    this.obstacles = this.#managers.flatMap((use, index) =>
      use.plan && !trustOptions[index] ? this.#obstaclesOf(use) : [],
    );
  }

  /** The socket that a proxy joins a client to, if the destination is a registry. Any other is noted, and passes unopened. */
  readonly intercept = (request: ProxyRequest): string | undefined => {
    const { exchange } = request;
    const origin = originOf(request);
    // Plain HTTP needs no certificate, so a registry that no setting names can still be known by its requests.
    if (exchange && REGISTRY_REQUEST.test([exchange.path, ...exchange.headers].join("\n")))
      this.#registries.open(origin);
    const scheme = this.#schemeOf(request);
    const isOpened = exchange ? scheme === origin.protocol : scheme !== undefined;
    if (!isOpened) this.ledger.noteUnopened(request);
    // A tunnel speaks its registry's scheme. An exchange is plain, and one for an https:// URL needs us to make it.
    if (exchange) return isOpened || exchange.isSecure ? this.#socketFor("http:") : undefined;
    return scheme && this.#socketFor(scheme);
  };

  /** How far a sandbox's proxy may go for a registry of this run. It never may for what would pass unopened. */
  reachOf(request: ProxyRequest): Reach | undefined {
    const scheme = this.#schemeOf(request);
    if (!scheme || (request.exchange && scheme !== originOf(request).protocol)) return undefined;
    return this.#sandboxed?.reachOf(new URL(`${scheme}//${authorityOf(request)}`));
  }

  /** Whether a sandbox's `localhost` has to mean this machine, since a registry is there. */
  get hasLocalRegistry(): boolean {
    return this.#grants.some(({ url }) => isLocal(hostOf(url)));
  }

  get isVetting(): boolean {
    return this.#options.isVetting && this.obstacles.length === 0;
  }

  /** Whether a sandbox may have its kept caches: not if a manager would take from one unvetted, offline or as bunx does. */
  get mayUseCache(): boolean {
    const goesAround = (use: ManagerUse): boolean =>
      use.plan !== undefined && (bypassesOf(use).length > 0 || (use.name === "bun" && use.plan.isRunner === true));
    return !this.#options.isVetting || (this.isVetting && !this.#managers.some(goesAround));
  }

  /** What the user can do about a sandboxed request that failed. */
  get advice(): string | undefined {
    return this.#sandboxed?.advice;
  }

  /** What a runner's program reaches without the proxy: this machine's own servers, unless a registry is among them. */
  get directHosts(): string {
    const runsProgram = this.#options.plans.some(({ isRunner, needs }) => isRunner || needs);
    return runsProgram && !this.#registries.hosts.some(isLocal) ? "localhost,127.0.0.1,::1" : "";
  }

  /** Where a connection goes that is not opened. */
  readonly routeOf = (origin: URL): Promise<Route | string> => managersRoute(origin, this.#managers[0]?.access);

  /** The variables that lead every manager to a proxy, and make it trust the run's authority. */
  variables(proxy: string, noProxy = ""): Env {
    if (this.obstacles.length > 0) return {};
    const context = { proxy, noProxy, trust: this.#trust };
    // Of two managers that share a variable, the one that the command calls has the last word.
    const own = this.#managers
      .toReversed()
      .flatMap((use) => [use.client.variables?.({ ...context, ...use }), this.#refreshOf(use).variables]);
    return Object.assign(commonVariables({ ...context, place: this.#options.place }), ...own);
  }

  /** Removes what is cached and would answer in a registry's place, and notes what takes a manager around the firewall. */
  async prepare(): Promise<void> {
    const { plans, place, vetter, sandbox } = this.#options;
    const likely = this.#managers.filter(
      ({ plan, name }) => plan ?? (plans.length === 0 && findProgram(name, place.env)),
    );
    for (const use of this.obstacles.length > 0 ? [] : likely) {
      for (const folder of this.#refreshOf(use).stale ?? [])
        quietly(() => rmSync(folder, { recursive: true, force: true }));
      if (!sandbox) await vetRunnerCaches(use, vetter, this.ledger);
      // Why is left out, since a parser's message may quote a token.
      for (const path of use.access.unread)
        this.ledger.warn(`${path} could not be read, so a registry that only it names is not vetted`);
      for (const cause of bypassesOf(use)) this.ledger.warn(`${cause} lets ${use.name} go around the firewall`);
      for (const cause of use.plan ? [] : distrustsOf(use))
        this.ledger.warn(`${cause} makes ${use.name} reject the firewall's certificate`);
    }
    for (const obstacle of this.obstacles) this.ledger.warn(`the firewall is off for this run: ${obstacle}`);
  }

  /** Checks the lockfiles that the run has left, which shows what a warm cache let in. Ctrl-C does not wait for that. */
  async finish(wasInterrupted: boolean): Promise<FirewallResult> {
    const { ledger } = this;
    const { vetter, plans } = this.#options;
    const written = wasInterrupted ? [] : this.#files.written((message) => ledger.warn(message));
    const { advisoriesAgainst, outages } = await vetter.vet(written);
    for (const { message } of outages) ledger.warn(message);
    const distinct = [...new Map(written.map((each) => [`${each.path} ${packageId(each)}`, each])).values()];
    const locked = distinct
      .map((each) => ({ ...each, ids: advisoriesAgainst(each).map(({ id }) => id) }))
      .filter(({ ids }) => ids.length > 0);
    const isOnlyInstall = plans.length > 0 && plans.every(({ isRunner, needs }) => !isRunner && !needs);
    const isPinned = (release: Package): boolean => this.#files.isPinned(release);
    const declared = (): RequestedPackage[] => this.#files.declared();
    return { ledger, locked, outcomes: ledger.outcomes({ locked: written, declared, isPinned, isOnlyInstall }) };
  }

  [Symbol.dispose](): void {
    this.#resources.dispose();
  }

  /** The scheme of a registry that is opened. With nothing to vet, one that the user has listed is left alone. */
  #schemeOf(request: ProxyRequest): string | undefined {
    const { isVetting, sandbox } = this.#options;
    const isLeftAlone = this.obstacles.length > 0 || (!isVetting && sandbox?.lists(originOf(request)));
    return isLeftAlone ? undefined : this.#registries.schemeOf(request);
  }

  #socketFor(scheme: string): string {
    return join(this.folder, "sockets", scheme.replace(":", ""));
  }

  /** A client may name another host inside a tunnel than it did for the tunnel. */
  async #answer(request: ManagerRequest): Promise<Answer> {
    const isOpened = this.#registries.schemeOf(destinationOf(request.url)) === request.url.protocol;
    if (isOpened)
      return this.#options.isVetting ? this.#inspector.answer(request) : this.#upstream.send(request.url, request);
    if (!request.isForwarded) return new Response(null, { status: 421 });
    const { place } = this.#options;
    return this.#upstream.pass(request.url, request, { extraRoots: pemSources(place.env.NODE_EXTRA_CA_CERTS, place) });
  }

  /** An install of only what a lockfile pins was checked by the gate. It keeps its cache, and so works without a network. */
  #refreshOf({ client, access, place, plan }: ManagerUse): Refresh {
    const { plans, sandbox } = this.#options;
    const needsNoIndex = plans.length > 0 && (plan ? [plan] : plans).every(isSettled);
    if (needsNoIndex || client.isOffline?.(access, place)) {
      const wanted = (): Package[] => [...this.#files.pinned(), ...(plan?.requests ?? [])];
      return sandbox || !plan ? {} : { variables: client.reuse?.(access, place, wanted) };
    }
    return client.refresh?.(access, place, sandbox ? undefined : join(this.folder, "cache")) ?? {};
  }

  /** The option to add for a manager that no variable makes trust us, if it is the command itself and runs no other program. */
  #trustOptionFor(use: ManagerUse): string | undefined {
    const { client, access, plan } = use;
    const { argv } = this.#options;
    const isWholeCommand =
      plan && !plan.isRunner && !argv.includes("--") && Bun.deepEquals(textsOf(plan.call.argv), argv);
    if (!isWholeCommand || !client.trustOption || distrustsOf(use).length === 0) return undefined;
    return `--${client.trustOption}=${this.#trust.whole(generalTrust(access))}`;
  }

  #obstaclesOf(use: ManagerUse): string[] {
    const proxies = this.#options.sandbox
      ? []
      : Object.entries(use.access.proxies).filter(([name]) => name !== "no_proxy");
    const { https_proxy, all_proxy } = Object.fromEntries(proxies);
    return [
      ...distrustsOf(use).map((cause) => `${cause} would make ${use.name} reject its certificate`),
      ...(/^socks/i.test(https_proxy ?? all_proxy ?? "")
        ? [`${use.name} uses a SOCKS proxy, which it cannot pass requests on to`]
        : []),
    ];
  }
}

function isLocal(host: string): boolean {
  return isLocalName(host) || /^127\.|^::1$/.test(host);
}

/** The registries that the managers' settings, hermes' own and the project's files name. */
function registriesOf(
  managers: readonly ManagerUse[],
  files: ProjectFiles,
  grants: readonly Grant[],
  { settings, place }: FirewallOptions,
): Registries {
  const others = [
    ...settings["security.firewall.registries"].flatMap((url) => registryAt(url)),
    ...textsIn(files.indexes(), place.env).flatMap((url) => registryAt(url, { ecosystem: "PyPI" })),
    ...grants.flatMap(({ url, ecosystem, isForFiles }) => (isForFiles ? [] : { url, ecosystem })),
  ];
  return new Registries(
    managers.map(({ access }) => access),
    others,
    files.fileOrigins(),
  );
}

/** The requirements files that a plan names. */
function listsOf({ lists = [], folder = ".", call }: InstallPlan): string[] {
  return lists
    .map((list) => pathOf(list, pathOf(folder, call.cwd)))
    .filter((path) => statOf(path) && !/^\/(?:dev|proc)\//.test(path));
}

/** A folder for one run. An install script may run as another user, and must be able to read the certificates. */
function makeFolder(): string {
  // TMPDIR comes second: it may lie in the project, or be too long for a socket's path.
  const folder = quietly(() => mkdtempSync("/tmp/hermes-firewall-")) ?? mkdtempSync(join(tmpdir(), "hermes-firewall-"));
  mkdirSync(join(folder, "sockets"), { mode: 0o700 });
  mkdirSync(join(folder, "certificates"));
  chmodSync(folder, 0o755);
  return folder;
}
