/** The `format` of an instruction file among the scanned ones. */
export const INSTRUCTIONS = "agent-instructions";

/** The `subject` of a report that is about nothing else. */
export const INSTRUCTION_FILES = "instruction files";
