import type { ParameterOperation, Word as WordNode } from "unbash";
import { fnmatch } from "../platform/fnmatch.ts";
import type { Choose, ShellValue } from "./_scope.ts";
import { UNKNOWN, type Word } from "./types.ts";
import { isKnown, literal } from "./words.ts";

const MAX_EDITED_LENGTH = 1024;

/** Applies the operation in `${name:-x}`, `${name%x}` and their kin. `expand` also runs what an operand holds. */
export function applyOperation(
  value: ShellValue,
  operation: ParameterOperation,
  expand: (operand: WordNode) => Word,
  choose: Choose,
): ShellValue {
  // The result no longer is the variable, so it does not count as a plain one.
  const edit = (change: (text: string) => string | undefined): ShellValue =>
    value.map((word) => ({
      ...word,
      text: (word.text.length <= MAX_EDITED_LENGTH ? change(word.text) : undefined) ?? UNKNOWN,
      variables: [],
    }));
  const ifKnown = (change: (text: string) => string | undefined): ShellValue =>
    edit((text) => (text.includes(UNKNOWN) ? undefined : change(text)));
  switch (operation.type) {
    case "Default": {
      const operand = expand(operation.operand);
      if (operation.operator.endsWith("?")) return value;
      const isUndecided = value.length === 1 && value[0]?.text === UNKNOWN;
      const isSet = isUndecided
        ? choose(`default ${operation.pos}`, [true, false])
        : value.some(({ text }) => text !== "");
      if (operation.operator.endsWith("+")) return [isSet ? operand : literal("")];
      return isSet ? value : [operand];
    }
    case "Remove": {
      const pattern = expand(operation.operand);
      return ifKnown((text) => (isKnown(pattern) ? withoutAffix(text, pattern.text, operation.operator) : undefined));
    }
    case "Replace": {
      const [pattern, replacement] = [expand(operation.pattern), expand(operation.replacement)];
      const replace = operation.operator === "//" ? "replaceAll" : "replace";
      const isPlain =
        isKnown(pattern) &&
        !/[*?[]/.test(pattern.text) &&
        operation.operator.replaceAll("/", "") === "" &&
        replacement.text.length < 64;
      return ifKnown((text) => (isPlain ? text[replace](pattern.text, () => replacement.text) : undefined));
    }
    case "Slice": {
      const [start = Number.NaN, length = Infinity] = [operation.offset, operation.length].flatMap((each) =>
        each ? Number(expand(each).text) : [],
      );
      return ifKnown((text) =>
        Number.isNaN(start + length) || value.length > 1 ? undefined : text.slice(start).slice(0, length),
      );
    }
    case "CaseModification":
      if (operation.operand) expand(operation.operand);
      return edit((text) => (operation.operator.startsWith(",") ? text.toLowerCase() : text.toUpperCase()));
    default:
      return edit(() => undefined);
  }
}

function withoutAffix(text: string, pattern: string, operator: string): string {
  const matches = fnmatch(pattern);
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  const isPrefix = operator.startsWith("#");
  const fits = (length: number): boolean =>
    matches(isPrefix ? text.slice(0, length) : text.slice(text.length - length));
  const length = (operator.length === 2 ? lengths.findLast(fits) : lengths.find(fits)) ?? 0;
  return isPrefix ? text.slice(length) : text.slice(0, text.length - length);
}
