// As in MarkLogic, a registration can be lost at any time, and programs register again on XDMP-UNREGISTERED.
import type { Integer } from "../../model/atomic/numbers.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import { CoppiceError } from "../../model/errors.ts";
import { RecentlyUsed } from "../../model/recently-used.ts";
import { builtin } from "../../xquery/builtin.ts";
import { nodeCrypto } from "../xdmp/crypto.ts";

const MAX_REGISTERED = 1000;

const registered = new RecentlyUsed<CtsQuery>(MAX_REGISTERED);

export const registeredQueryFunctions = [
  builtin({
    signature: "cts:register($query as cts:query) as xs:unsignedLong",
    effects: ["side-effect"],
    doc: "Returns an id for the query. It holds in this request, and a later one may find it XDMP-UNREGISTERED.",
    run(_, query: CtsQuery) {
      // The top bit keeps it beyond the range of integers that are held as numbers.
      const id = nodeCrypto().hash("sha256", String(query), "buffer").readBigUInt64BE() | (1n << 63n);
      registered.get(String(id), () => query);
      return id;
    },
  }),
  builtin({
    signature: "cts:deregister($id as xs:unsignedLong) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Forgets a registered query.",
    run: (_, id: Integer) => registered.delete(String(id)),
  }),
  builtin({
    signature:
      "cts:registered-query($ids as xs:unsignedLong*, $options as xs:string*, $weight as xs:double?) as cts:query",
    optional: 2,
    effects: ["reads-mutable"],
    doc: "Returns the cts:or-query of the registered queries. They keep their own weights, and are always filtered.",
    run: (_, ids: readonly Integer[]) => new CtsQuery("or", [ids.map(registeredAs), undefined]),
  }),
];

function registeredAs(id: Integer): CtsQuery {
  const query = registered.peek(String(id));
  if (query) return query;
  throw new CoppiceError("XDMP-UNREGISTERED", `No query is registered as ${id}. Register it again`);
}
