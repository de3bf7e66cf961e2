import { readFileSync } from "node:fs";
import { nodeTool } from "./tools.ts";

/** What ajv finds wrong with a document, by a schema from one of the installed tools. */
export function errorsOf(document, schema: string, ...referenced: string[]) {
  const load = (name: string) => JSON.parse(readFileSync(nodeTool(name), "utf8"));
  const Ajv = require(nodeTool(load(schema).$schema.includes("draft-04") ? "ajv-draft-04" : "ajv"));
  const ajv = new Ajv({ strict: false, logger: false, unicodeRegExp: false, validateSchema: false });
  require(nodeTool("ajv-formats"))(ajv);
  for (const name of referenced) ajv.addSchema(load(name), `http://cyclonedx.org/schema/${name.split("/").at(-1)}`);
  const validate = ajv.compile(load(schema));
  validate(document);
  return validate.errors ?? [];
}

export function cycloneDxErrorsOf(document) {
  const [schema, ...referenced] = ["bom-1.6", "spdx", "jsf-0.82"].map(
    (name) => `@cyclonedx/cyclonedx-library/res/schema/${name}.SNAPSHOT.schema.json`,
  );
  return errorsOf(document, schema, ...referenced);
}
