/** Where settings live, what they mean, and how they are changed without harming the file. */

export { expandedText, writtenAt } from "./_tree.ts";
export { type Ack, AckSchema, isDay, parseSwitch } from "./_values.ts";
export { parseYamlFile, placeOf, type YamlFile } from "./_yaml-file.ts";
export { expandTilde, findHome, type Home, lockFolder } from "./home.ts";
export {
  type Config,
  effectiveValue,
  lazyInstallBar,
  loadConfig,
  managedConfigPath,
  stringifiedList,
  userConfigPath,
} from "./load.ts";
export { findProjectPolicy, ignoredBy, type PolicyReader, type ProjectPolicy, updateProjectPolicy } from "./project.ts";
export { SETTINGS, type Settings, settingFor } from "./schema.ts";
export { readProfileEnv, withProfileSecrets } from "./secrets.ts";
export { agentCheckouts, findVenvs } from "./venvs.ts";
export { type Changes, itemsOf, rewriteConfig, updateConfig, updateYamlFile, valueFromText } from "./write.ts";
