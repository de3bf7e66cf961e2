// Runs action.yml as a runner would, with a map in place of GitHub's cache.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { HERMES, type Machine, ROOT } from "./machine.ts";

const ACTION = Bun.YAML.parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

/** Each takes a step's inputs, and returns its outputs. */
const CACHE_ACTIONS = {
  "actions/cache/restore"({ path, key, "restore-keys": prefix }, cache, machine: Machine) {
    const found = cache.has(key) ? key : [...cache.keys()].findLast((each) => each.startsWith(prefix));
    if (found) machine.write({ [path]: cache.get(found) });
    return { "cache-hit": String(found === key) };
  },
  "actions/cache/save"({ path, key }, cache) {
    if (cache.has(key)) throw new Error(`${key} is taken`);
    cache.set(key, readFileSync(path));
    return {};
  },
};

/** Runs the steps until one fails. `~/summary` then has the job's summary, and `~/output` the last step's outputs. */
export async function runAction(machine: Machine, inputs: object, options, cache = new Map()) {
  const given = { binary: HERMES, "policy-from": "", ...inputs };
  const outputs = {};
  const resolved = (expression: string) => {
    const [context, name, , output] = expression.split(".");
    return context === "inputs" ? (given[name] ?? ACTION.inputs[name].default) : (outputs[name]?.[output] ?? "");
  };
  const filled = (table: object) =>
    Object.fromEntries(
      Object.entries(table).map(([name, text]) => [
        name,
        text.replace(/\$\{\{ (\S+) \}\}/, (_, each) => resolved(each)),
      ]),
    );
  const holds = (comparison: string) => {
    const [, left, operator, right] = /^(\S+) ([!=]=) '(.*)'$/.exec(comparison);
    return (resolved(left) === right) === (operator === "==");
  };
  const runner = {
    GITHUB_ACTION_PATH: ROOT,
    RUNNER_TEMP: machine.home,
    GITHUB_STEP_SUMMARY: machine.path("~/summary"),
    GITHUB_OUTPUT: machine.path("~/output"),
  };
  machine.write({ "~/summary": "" });
  let stdout = "";
  for (const step of ACTION.runs.steps) {
    if (step.if && !step.if.split(" && ").every(holds)) continue;
    if (step.uses) {
      outputs[step.id] = CACHE_ACTIONS[step.uses.split("@")[0]](filled(step.with), cache, machine);
      continue;
    }
    machine.write({ "~/output": "" });
    const env = { ...filled(step.env), ...runner, ...options.env };
    const ran = await machine.run(["bash", "-e", "-c", step.run], { ...options, env });
    stdout += ran.stdout;
    if (ran.code !== 0) return { code: ran.code, stdout };
    outputs[step.id] = Object.fromEntries(
      [...machine.read("~/output").matchAll(/^(.*?)=(.*)$/gm)].map((each) => each.slice(1)),
    );
  }
  return { code: 0, stdout };
}
