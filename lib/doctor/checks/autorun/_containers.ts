import * as v from "valibot";
import { isTable } from "../../../platform/data.ts";
import { Line, type Reader } from "./_reader.ts";

/** The one command that runs on the developer's own machine. */
const ON_HOST = "initializeCommand";
const LIFECYCLE: readonly string[] = [
  ON_HOST,
  "onCreateCommand",
  "updateContentCommand",
  "postCreateCommand",
  "postStartCommand",
  "postAttachCommand",
];

/** A devcontainer.json. Each stage is shell text, a list of arguments, or a mapping of either. */
export const devContainer: Reader = {
  mentions: /Command/,
  commandsIn: (data) =>
    LIFECYCLE.flatMap((role) => {
      const stage = data[role];
      const parts = isTable(stage)
        ? Object.entries(stage).map(([name, value]) => ({ value, steps: [role, name] }))
        : [{ value: stage, steps: [role] }];
      return parts.flatMap(({ value, steps }) => {
        const line = v.parse(Line, value);
        return line === undefined ? [] : [{ line, role, steps, isInContainer: role !== ON_HOST }];
      });
    }),
};
