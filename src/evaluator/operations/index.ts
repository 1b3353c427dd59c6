import type { Operation } from "./operation.ts";

/** Each is loaded on first use. */
export const OPERATIONS = {
  timestamp: () => import("./timestamp.ts").then((module) => module.timestamp),
} satisfies Record<string, () => Promise<Operation>>;

export type OperationName = keyof typeof OPERATIONS;

type RunOf<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>["run"];

export type OperationInput<Name extends OperationName> = Parameters<RunOf<Name>>[0];
export type OperationResult<Name extends OperationName> = ReturnType<RunOf<Name>>;
