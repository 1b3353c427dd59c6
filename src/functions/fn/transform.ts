import { CoppiceError } from "../../model/errors.ts";
import { builtin } from "../../xquery/builtin.ts";

export const transformFunctions = [
  builtin({
    signature: "fn:transform($options as map(*)) as map(*)",
    effects: [],
    doc: "Not supported: raises FOXT0004, as there is no XSLT processor.",
    run: () => {
      throw new CoppiceError("FOXT0004", "fn:transform is not supported: there is no XSLT processor");
    },
  }),
];
