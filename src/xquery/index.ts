export { builtin } from "./builtin.ts";
export type { Builtin, Effect } from "./builtin.ts";
export { compile } from "./compile.ts";
export type * from "./context.ts";
export type * from "./program.ts";
