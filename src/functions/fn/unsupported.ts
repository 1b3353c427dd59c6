import { CoppiceError } from "../../model/errors.ts";
import { builtin } from "../../xquery/builtin.ts";

/** The standard gives each of these an error for a processor that lacks it. */
export const unsupportedFunctions = [
  builtin({
    signature: "fn:transform($options as map(*)) as map(*)",
    effects: [],
    doc: "Not supported: raises FOXT0001, as there is no XSLT processor.",
    run: () => {
      throw new CoppiceError("FOXT0001", "fn:transform is not supported: there is no XSLT processor");
    },
  }),
  builtin({
    signature: "fn:load-xquery-module($namespace as xs:string, $options as map(*)) as map(*)",
    optional: 1,
    effects: [],
    doc: "Not supported: raises FOQM0006. Import the module instead.",
    run: () => {
      throw new CoppiceError("FOQM0006", "fn:load-xquery-module is not supported: import the module instead");
    },
  }),
];
