/** Finds packages in dependency files and installed trees, without running anything. */

export { FORMATS, formatOf, readSource } from "./formats.ts";
export { type Locator, locatorFor, type Place } from "./locate.ts";
export { percentDecoded } from "./npm/spec.ts";
export { type Scope, takeInventory } from "./scan.ts";
export type { Entry, Inventory, Problem, Source } from "./types.ts";
