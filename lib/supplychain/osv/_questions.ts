// What to ask OSV's API about a package. It minds case even where the ecosystem does not, so one may take several questions.
import { canonicalVersion, DEFINITIONS, nameKey } from "../ecosystems/table.ts";
import { EVERY_VERSION, type Package } from "../package.ts";
import type { Query } from "./_api.ts";

/** A package, under one of the names that OSV may have for it. */
export interface Question extends Package {
  readonly osvName: string;
}

/** Each release once for each plausible spelling of its name, and of any other that these packages have for it. */
export function questionsAbout(packages: readonly Package[]): Question[] {
  const questions = [...Map.groupBy(packages, nameKey).values()].flatMap((same) => {
    const names = new Set(same.flatMap(({ ecosystem, name }) => DEFINITIONS[ecosystem].osvNames(name)));
    return same.flatMap((each) => [...names].map((osvName) => ({ ...each, osvName })));
  });
  return [...new Map(questions.map((each) => [questionId(each), each])).values()];
}

/** A key that is equal for questions with the same answer. "Clean" under one spelling says nothing of another. */
export function questionId({ ecosystem, osvName, version }: Question): string {
  return `${ecosystem} ${osvName} ${version === null ? "" : canonicalVersion(ecosystem, version)}`;
}

export function queryFor({ ecosystem, osvName, version }: Question): Query {
  const isLeftOut = DEFINITIONS[ecosystem].isAskedByName || version === EVERY_VERSION;
  return {
    package: { ecosystem, name: osvName },
    version: isLeftOut ? undefined : version?.replace(/^v(?=\d)/, ""),
  };
}
