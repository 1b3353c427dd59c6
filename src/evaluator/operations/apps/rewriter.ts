// MarkLogic's declarative XML rewriter. Rules are tried in order, depth first, until one dispatches.
import { resolve } from "node:path";
import { databaseNamed } from "../../../database/config/configuration.ts";
import { parseDocument } from "../../../formats/parse.ts";
import { configurationOf } from "../../../functions/database-access.ts";
import type { Exchange } from "../../../http/exchange.ts";
import { QName } from "../../../model/atomic/qname.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { ELEMENT } from "../../../model/nodes/kinds.ts";
import { localOf, nameId } from "../../../model/nodes/names.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import { RecentlyUsed } from "../../../model/recently-used.ts";
import { isWithin } from "../../modules/folder-shelf.ts";
import type { Operation } from "../operation.ts";
import { attribute, type Captures, flag, MATCHES } from "./rewriter-matches.ts";
import { type Changes, Rewriting } from "./rewriting.ts";

const NAMESPACE = "http://marklogic.com/xdmp/rewriter";

/** `values` are those of the rule's text. */
type Action = (rule: XNode, values: readonly string[], rewriting: Rewriting) => Partial<Changes>;

const ACTIONS: Readonly<Record<string, Action>> = {
  "add-query-param": (rule, values, { changes }) => withParameter(changes, rule, values, false),
  "set-query-param": (rule, values, { changes }) => withParameter(changes, rule, values, true),
  "set-var": (rule, values, { changes }) => ({
    variables: new Map(changes.variables).set(attribute(rule, "name") ?? "", values),
  }),
  "set-error-format": (_, [errorFormat]) => ({ errorFormat }),
  "set-error-handler": (_, [errorHandler], { changes }) => ({ target: { ...changes.target, errorHandler } }),
  "set-database": (rule, [name], rewriting) => {
    const database = databaseFor(rule, name, rewriting, rewriting.server["content-database"], "xdmp-eval-in");
    return { target: { ...rewriting.changes.target, database } };
  },
  "set-modules-database": (rule, [name], rewriting) => {
    const { database: current, root } = rewriting.modules;
    const database = databaseFor(rule, name, rewriting, current, "xdmp-eval-modules-change");
    return {
      target: {
        ...rewriting.changes.target,
        modules: { database, root: current === undefined ? "/" : root },
      },
    };
  },
  "set-modules-root": (_, [given], { modules, changes }) => {
    const root = modules.database === undefined ? resolve(modules.root, given) : given;
    if (modules.database === undefined && !isWithin(modules.root, root))
      throw new CoppiceError("SEC-PRIV", "A rewriter cannot move the root out of the server's folder");
    return { target: { ...changes.target, modules: { ...modules, root } } };
  },
  trace: (rule, values, { context }) => {
    context.services.log("debug", `[Event:id=${attribute(rule, "event")}] ${values.join(" ")}`);
    return {};
  },
  error: (rule) => {
    const code = attribute(rule, "code") ?? "XDMP-RWERROR";
    const value = [1, 2, 3, 4, 5].flatMap((index) => attribute(rule, `data${index}`) ?? []);
    throw new CoppiceError(code, code, { qname: new QName("", code), value });
  },
};

const parsed = new RecentlyUsed<XNode>(16);

/** Its input is the rewriter's path. */
export const rewrite: Operation<string, Changes["target"] & { url: string }> = {
  updates: false,
  run(path, { context }) {
    const source = context.services.readModule(path, undefined);
    if (!source) throw new CoppiceError("XDMP-MODNOTFOUND", `There is no rewriter ${path}`);
    const root = parsed.get(source.text, () => rootOf(source.text, path));
    const { request, state } = context.services.web.exchange as Exchange;
    const rewriting = new Rewriting(context, request);
    const dispatch = applyRules(root, rewriting, { groups: [], all: [] });
    state.errorFormat = rewriting.changes.errorFormat;
    const keepsQuery = !dispatch || flag(dispatch, "include-request-query-params", true);
    return { ...rewriting.changes.target, url: rewriting.url(keepsQuery) };
  },
};

function rootOf(text: string, uri: string): XNode {
  const root = rulesIn(parseDocument(text, "xml", { uri }))[0];
  if (root.name === nameId(NAMESPACE, "rewriter")) return root;
  throw new CoppiceError(
    "XDMP-RWINVAL",
    `The root of ${uri} must be a rewriter element in the namespace ${NAMESPACE}`,
  );
}

function rulesIn(parent: XNode): XNode[] {
  return parent.children().filter(({ kind }) => kind === ELEMENT);
}

/** Returns the dispatch rule, if one is reached. */
function applyRules(parent: XNode, rewriting: Rewriting, captures: Captures): XNode | undefined {
  for (const rule of rulesIn(parent)) {
    const name = localOf(rule.name);
    const dispatch = Object.hasOwn(MATCHES, name)
      ? applyMatch(rule, rewriting, captures)
      : applyAction(rule, rewriting, captures);
    if (dispatch) return dispatch;
  }
  return undefined;
}

function applyMatch(rule: XNode, rewriting: Rewriting, outer: Captures): XNode | undefined {
  const { changes } = rewriting;
  const captures = MATCHES[localOf(rule.name)](rule, rewriting, outer);
  const dispatch = captures && applyRules(rule, rewriting, captures);
  if (!dispatch && flag(rule, "scoped", false)) rewriting.changes = changes;
  return dispatch;
}

function applyAction(rule: XNode, rewriting: Rewriting, captures: Captures): XNode | undefined {
  const [name, text] = [localOf(rule.name), rule.stringValue().trim()];
  if (name === "dispatch" || name === "set-path") {
    // What the request holds must stay part of the path, and not become a parameter.
    const path = rewriting.expand(text, captures, (value) => value.replace(/[?&]/g, encodeURIComponent));
    if (path) rewriting.changes = { ...rewriting.changes, path };
    return name === "dispatch" ? rule : undefined;
  }
  if (!Object.hasOwn(ACTIONS, name))
    throw new CoppiceError("XDMP-RWINVAL", `The rewriter's rule ${name} is not supported`);
  rewriting.changes = {
    ...rewriting.changes,
    ...ACTIONS[name](rule, rewriting.valuesOf(text, captures), rewriting),
  };
  return undefined;
}

function withParameter(
  { parameters }: Changes,
  rule: XNode,
  values: readonly string[],
  replaces: boolean,
): Partial<Changes> {
  const name = attribute(rule, "name") ?? "";
  const added = values.map((value, index) => ({ name, value, replaces: replaces && index === 0 }));
  return { parameters: [...parameters, ...added] };
}

function databaseFor(
  rule: XNode,
  name: string,
  { context, user }: Rewriting,
  usual: string | undefined,
  privilege: string,
): string {
  const database = databaseNamed(configurationOf(context), name);
  if (database !== usual && flag(rule, "checked", false)) user.require(privilege);
  return database;
}
