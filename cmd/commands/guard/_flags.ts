export const SANDBOX_FLAGS = {
  sandbox: {
    options: ["bwrap", "docker", "podman"],
    implied: process.platform === "linux" ? "bwrap" : "docker",
    description:
      "Run it with no secrets, only this folder to write to, and no network but an install's registries. The value is optional",
  },
  "allow-host": { valueHint: "HOST[:PORT]", repeats: true, description: "Let the sandbox reach this host or glob" },
  publish: {
    valueHint: "[HOST_PORT:]PORT",
    repeats: true,
    description: "Let this machine's loopback reach a port in the sandbox",
  },
  "allow-read": { valueHint: "PATH", repeats: true, description: "Show this path in the sandbox, read-only" },
  "allow-write": { valueHint: "PATH", repeats: true, description: "Let the sandbox write to this path too" },
  "allow-calls": {
    options: ["ptrace", "namespaces"],
    repeats: true,
    description: "Let the sandbox make the system calls that a debugger, or a browser's own sandbox, needs",
  },
  "clean-env": { description: "Pass on only safe variables, as the sandbox does" },
  env: { valueHint: "NAME[=VALUE]", repeats: true, description: "Pass this variable on too" },
} as const;

export const FIREWALL_FLAGS = {
  firewall: { description: "Vet what any program fetches. Default: only for a command that installs packages" },
  "no-firewall": { description: "Do not vet what an install fetches. What it names or locks is still checked" },
  "min-age": { valueHint: "SPAN", description: "Hide versions that are younger than this, such as 48h" },
  report: { valueHint: "FILE", description: "Write what the firewall saw, as JSON" },
} as const;
