import { applyEdits, type Edit } from "../../database/config/edits.ts";
import type { Operation } from "./operation.ts";

export const editConfiguration: Operation<readonly Edit[], void> = {
  updates: true,
  run(edits, { transaction }) {
    const { configuration, snapshot } = transaction;
    transaction.configure(applyEdits(configuration, edits, snapshot.compilePath));
  },
};
