/** Binaries that are downloaded, verified and recorded in the home's bin/. */

export { declaredNames, isToolName, toolFor } from "./declaration.ts";
export { failedLately, forgetFailedInstall, noteFailedInstall } from "./failures.ts";
export { installTool, removeTool } from "./install.ts";
export { HAS_TIRITH_BUILD } from "./platforms.ts";
export { type Installed, inspectTool, installedNames, toolPath } from "./receipts.ts";
