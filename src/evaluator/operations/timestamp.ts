import type { Operation } from "./operation.ts";

export const timestamp: Operation<undefined, number> = {
  updates: false,
  run: (_, { transaction }) => transaction.snapshot.position,
};
