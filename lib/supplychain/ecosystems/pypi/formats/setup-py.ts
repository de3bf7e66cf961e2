import type { Format } from "../../../inventory/types.ts";
import { readScript } from "./script.ts";

export const setupPy: Format = {
  name: "setup-py",
  ecosystem: "PyPI",
  role: "manifest",
  endings: ["setup.py"],
  mark: /(?:install|setup|tests|extras)_require|# \/\/\/ script/,
  hasIncludes: true,
  read(text) {
    // Any script may be called setup.py.
    if (!/(?:install|setup|tests|extras)_require/.test(text)) return readScript(text);
    const { readSetupLists }: typeof import("./_setup-lists.ts") = require("./_setup-lists.ts");
    return readSetupLists(text);
  },
};
