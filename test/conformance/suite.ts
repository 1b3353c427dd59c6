export interface CaseResult {
  readonly id: string;
  /** The test set, in a suite that has them. */
  readonly group?: string;
  readonly outcome: "passed" | "failed" | "skipped";
  /** A few words of our own. It goes into the list of known failures, so it never quotes the suite. */
  readonly reason?: string;
  /** The input, and the expected and actual results. */
  readonly details?: string;
}

export interface SuiteOptions {
  /** Names of test sets or cases, in which `*` is a wildcard. None selects everything. */
  readonly patterns: readonly string[];
  readonly jobs: number;
  readonly timeoutSeconds: number;
}

export type Suite = (directory: string, options: SuiteOptions) => CaseResult[] | Promise<CaseResult[]>;

export function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  if (patterns.length === 0) return () => true;
  const alternatives = patterns.map((pattern) => pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*"));
  const expression = new RegExp(`^(?:${alternatives.join("|")})$`);
  return (name) => expression.test(name);
}
