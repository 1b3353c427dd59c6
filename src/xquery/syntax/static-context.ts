import type { DecimalFormat } from "../../model/decimal-format.ts";
import type { QName } from "../../model/atomic/qname.ts";

export type Dialect = "1.0-ml" | "1.0" | "3.0" | "3.1";

/** From prefix to URI. The prefix "" gives the default namespace of elements and types. */
export type Namespaces = ReadonlyMap<string, string>;

/** A module has one. Inside a direct constructor that declares namespaces there is a copy with those added. */
export interface StaticContext {
  readonly dialect: Dialect;
  readonly moduleUri?: string;
  readonly namespaces: Namespaces;
  readonly defaultFunctionNamespace: string;
  readonly baseUri?: string;
  /** The default collation's URI. */
  readonly collation: string;
  readonly construction: "preserve" | "strip";
  readonly preserveNamespaces: boolean;
  readonly inheritNamespaces: boolean;
  readonly preserveBoundarySpace: boolean;
  readonly emptyGreatest: boolean;
  readonly functionMapping: boolean;
  /** By `Q{uri}local`; the default format, if declared, is under "". */
  readonly decimalFormats: ReadonlyMap<string, DecimalFormat>;
  readonly options: readonly { readonly name: QName; readonly value: string }[];
}
