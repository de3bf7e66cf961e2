/** A platform that hermes is released for. */
export interface Target {
  /** The platform's name, as Bun's `--target` and the archive's name spell it. */
  readonly name: string;
  /** The npm package that holds Bun for it. */
  readonly runtime: string;
  readonly executable: "hermes" | "hermes.exe";
}

function target(name: string): Target {
  const executable = name.startsWith("windows") ? "hermes.exe" : "hermes";
  return { name, runtime: `@oven/bun-${name.replace("arm64", "aarch64")}`, executable };
}

export const TARGETS: readonly Target[] = [
  ...["linux-x64", "linux-arm64", "linux-x64-musl", "linux-arm64-musl"],
  ...["darwin-x64", "darwin-arm64", "windows-x64", "windows-arm64"],
].map(target);

/** The platform of the Bun that runs this script. */
export function hostTarget(): Target {
  const report = process.platform === "linux" ? JSON.stringify(process.report.getReport()) : undefined;
  const libc = report?.includes('"glibcVersionRuntime"') === false ? "-musl" : "";
  return target(`${process.platform.replace("win32", "windows")}-${process.arch}${libc}`);
}
