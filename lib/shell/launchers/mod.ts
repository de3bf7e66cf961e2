/** Programs that start other programs, and how each is told what to start. */

import { fd, find } from "./find.ts";
import { git } from "./git.ts";
import type { Launcher } from "./launch.ts";
import { compose, docker, kubectl, ssh } from "./remote.ts";
import { WRAPPERS } from "./wrappers.ts";
import { parallel, xargs } from "./xargs.ts";

export { findPaths, searchOf } from "./find.ts";
export { gitOptions } from "./git.ts";
export type { Launch } from "./launch.ts";
export { composeOptions, containerOptions, kubectlOptions } from "./remote.ts";
export { SUDO_OPTIONS } from "./wrappers.ts";

export const LAUNCHERS: ReadonlyMap<string, Launcher> = new Map(
  Object.entries({
    ...WRAPPERS,
    find,
    gfind: find,
    fd,
    fdfind: fd,
    xargs,
    parallel,
    git,
    ssh,
    docker,
    podman: docker,
    nerdctl: docker,
    "docker-compose": compose,
    "podman-compose": compose,
    kubectl,
    oc: kubectl,
  }),
);
