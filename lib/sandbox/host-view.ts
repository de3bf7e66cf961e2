import { join } from "node:path";
import type { Env } from "../platform/env.ts";
import { blanksFor } from "./credentials.ts";
import { CERTIFICATES, cleanEnvironment } from "./environment.ts";
import { readGitSettings } from "./git-settings.ts";
import { trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import type { Locks } from "./locks.ts";
import { mask, protect, showCredentialFiles, showProject } from "./plan.ts";
import { pnpmSettings } from "./pnpm.ts";
import { registrySettings } from "./registries.ts";
import { hideSockets, hideSystemSecrets, showSystem } from "./system.ts";
import { showToolchains } from "./toolchains.ts";
import { addWrappers } from "./wrappers.ts";

/** Fills the layout with what bubblewrap shows of this machine, and returns the variables that go with it. */
export async function showHost(builder: LayoutBuilder, locks: Locks): Promise<Env> {
  const { request, layout } = builder;
  const { home } = request;
  // An account without a home is often given the root folder.
  const userHome = builder.userHome === "/" ? "/tmp" : home.user;
  showSystem(layout);
  const { landing, links } = trace(userHome);
  layout.add({ kind: "private", path: landing });
  layout.addLinks(links);
  const trees = showProject(builder);
  const gitSettings = readGitSettings(builder);
  const toolchains = showToolchains(builder);

  const registries = registrySettings(home.user, request.env);
  const safe = cleanEnvironment(request.env, "bubblewrap");
  const certificates = Object.entries(safe).flatMap(([name, path]) => (CERTIFICATES.test(name) && path) || []);
  for (const path of [...certificates, ...registries.certificates]) if (path.startsWith("/")) builder.offer(path);

  hideSystemSecrets(builder);
  hideSockets(builder);
  protect(builder, locks, trees, toolchains);
  addWrappers(builder, mask(builder, locks, trees, await gitSettings));
  const settings = { ...registries.files, ...pnpmSettings(builder) };
  for (const [name, text] of Object.entries(settings)) layout.supply(join(landing, name), text);
  const profile = trace(home.profile);
  const hasCredentials = request.settings["terminal.credential_files"].length > 0;
  if (hasCredentials) layout.addLinks(profile.links);
  showCredentialFiles(builder, profile.landing);
  return {
    ...builder.blanks,
    ...blanksFor(Object.values(settings).join("\n")),
    ...safe,
    HOME: userHome,
    TMPDIR: "/tmp",
    ...(hasCredentials && { HERMES_HOME: home.profile }),
  };
}
