/** A package-lock.json whose project depends on each `name@version`. */
export function packageLock(...specs: string[]) {
  const pairs = specs.map((spec) => [spec.slice(0, spec.lastIndexOf("@")), spec.slice(spec.lastIndexOf("@") + 1)]);
  const folders = pairs.map(([name, version]) => [
    `node_modules/${name}`,
    { version, resolved: `https://registry.example/${name}/-/${name.split("/").at(-1)}-${version}.tgz` },
  ]);
  return {
    lockfileVersion: 3,
    packages: { "": { dependencies: Object.fromEntries(pairs) }, ...Object.fromEntries(folders) },
  };
}

/** The record that an installed Python package leaves in a venv. No code comes with it. */
export function distInfo(venv: string, name: string, version: string) {
  return {
    [`${venv}/pyvenv.cfg`]: "home = /usr/bin\n",
    [`${venv}/lib/python3.11/site-packages/${name}-${version}.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
  };
}
