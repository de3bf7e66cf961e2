import type { Group } from "../../cli/command.ts";

export const hook: Group = {
  description: "Have git or a coding agent ask hermes before it acts",
  commands: {
    install: async () => (await import("./_setup.ts")).install,
    uninstall: async () => (await import("./_setup.ts")).uninstall,
    test: async () => (await import("./_setup.ts")).test,
    run: async () => (await import("./_run.ts")).run,
  },
  examples: ["hook install git", "hook install claude", "hook test claude"],
};
