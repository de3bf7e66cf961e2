/** A verdict on a skill before it is installed. Nothing in the skill is run. */

export { decideOnSkill, type SkillDecision } from "./policy.ts";
export { type SkillScan, scanSkill } from "./scan.ts";
