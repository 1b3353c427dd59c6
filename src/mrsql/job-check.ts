import { suggestion } from "../model/suggestion.ts";
import { jobError } from "./errors.ts";
import type { Into, Job } from "./job.ts";

type Rule = readonly [expected: string, test: (value: unknown) => boolean];

const isString = (value: unknown): boolean => typeof value === "string" && value.trim() !== "";
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isText = (value: unknown): boolean =>
  isString(value) || (isObject(value) && Object.keys(value).length === 1 && isString(value.file));
const oneOf = (...choices: unknown[]): Rule => [
  choices.map((choice) => JSON.stringify(choice)).join(" or "),
  (value) => choices.includes(value),
];

const STRING: Rule = ["a string that is not empty", isString];
const TEXT: Rule = ['a string, or {"file": "PATH"}', isText];
const FUNCTION: Rule = [
  'the text of a function, or {"file": "PATH"}',
  (value) => isText(value) || typeof value === "function",
];

const JOB_RULES: Record<keyof Job, Rule> = {
  driver: STRING,
  passwordEnv: STRING,
  query: TEXT,
  xquery: TEXT,
  params: ["an array or an object", (value) => Array.isArray(value) || isObject(value)],
  map: FUNCTION,
  combine: FUNCTION,
  reduce: FUNCTION,
  decimals: oneOf("exact", "nearest", "string"),
  timezone: STRING,
  output: oneOf("json", "jsonl"),
  into: ["a directory, or an object", (value) => isString(value) || isObject(value)],
};

const INTO_RULES: Record<keyof Into, Rule> = {
  directory: STRING,
  collections: ["an array of names", (value) => Array.isArray(value) && value.every(isString)],
  replace: oneOf(true, false),
  skipExisting: oneOf(true, false),
};

/** No message shows a value, which could be a password. */
export function checkJob(job: Job): void {
  if (!isObject(job as unknown)) throw jobError("A job must be a JSON object");
  checkKeys(job, JOB_RULES, "the job");
  if (typeof job.into === "object") {
    checkKeys(job.into, INTO_RULES, '"into"');
    if (!job.into.directory) throw jobError('"into" needs a "directory"');
  }
  if (job.into && job.output) throw jobError('A job with "into" has no "output"');
  if (job.xquery) {
    const stray = (["driver", "query", "passwordEnv", "decimals"] as const).find((key) => job[key]);
    if (stray) throw jobError(`A job with "xquery" has no "${stray}"`);
    if (Array.isArray(job.params)) throw jobError('With "xquery", "params" must be an object of variables');
  } else if (!job.driver || !job.query) {
    throw jobError('A job needs "driver" and "query", or else "xquery"');
  }
}

function checkKeys(object: object, rules: Record<string, Rule>, where: string): void {
  for (const [key, value] of Object.entries(object)) {
    if (!Object.hasOwn(rules, key)) {
      const known = Object.keys(rules);
      const advice = suggestion(key, known) || ` The keys are ${known.join(", ")}`;
      throw jobError(`Unknown key ${JSON.stringify(key)} in ${where}.${advice}`);
    }
    const [expected, test] = rules[key];
    if (value !== undefined && !test(value)) throw jobError(`"${key}" in ${where} must be ${expected}`);
  }
}
