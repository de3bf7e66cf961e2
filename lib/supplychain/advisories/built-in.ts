import { EMBEDDED } from "./_catalog.generated.ts";
import { Catalog } from "./catalog.ts";

/** The catalog that was compiled in from catalog/. cmd/ passes it to lib/ as an argument. */
export const BUILT_IN_CATALOG: Catalog = new Catalog(EMBEDDED);
