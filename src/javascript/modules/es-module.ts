// Node links ES modules only asynchronously, and gives them no value. So a module becomes a function.
import type * as Acorn from "acorn";
import type { ModuleSource } from "../../xquery/program.ts";
import { loadAcorn, loadAcornWalk } from "../../sandbox/acorn.ts";
import { type Edit, edited } from "../../sandbox/insertions.ts";
import { SandboxScript, syntaxError } from "../../sandbox/script.ts";
import { boundNames } from "./bound-names.ts";

const LINKER = "coppice$linker";
const DEFAULT = "coppice$default";

type TopLevel = Acorn.Statement | Acorn.ModuleDeclaration;

/** The script's value is the function that es-runtime.ts calls. */
export function compileEsModule(source: ModuleSource): SandboxScript {
  const rewriter = new Rewriter(source.text);
  const { body } = parse(source);
  for (const statement of body) rewriter.rewrite(statement);
  rewriter.keepValueOf(body.findLast(({ type }) => !/^(Import|Export|Empty)|Declaration$/.test(type)));
  // Exports come first, so that a cycle of imports finds them.
  const links = [...rewriter.exports, ...rewriter.imports].map((call) => `${LINKER}.${call};`).join("");
  const module = `function (${LINKER}, require) { "use strict"; ${links}\n${rewriter.code()}\n}`;
  // `with` keeps imported bindings live. It slows the use of globals, so a module without any goes without.
  const scope = rewriter.hasBindings ? "with (this)" : "";
  return new SandboxScript(source, `(function () { ${scope} return ${module} })`, 1);
}

function parse(source: ModuleSource): Acorn.Program {
  try {
    const program = loadAcorn().parse(source.text, { ecmaVersion: "latest", sourceType: "module" });
    if (source.text.includes("await")) refuseTopLevelAwait(program, source.text);
    return program;
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: Acorn.Position };
    if (!loc) throw error;
    throw syntaxError(source, message.replace(/ \(\d+:\d+\)$/, ""), {
      line: loc.line,
      column: loc.column + 1,
    });
  }
}

function refuseTopLevelAwait(program: Acorn.Program, text: string): void {
  const refuse = ({ start }: Acorn.Node): never => {
    const error = new SyntaxError("A module has no top-level await. Put it in an async function");
    throw Object.assign(error, { loc: loadAcorn().getLineInfo(text, start) });
  };
  const walk = loadAcornWalk();
  walk.simple(
    program,
    { AwaitExpression: refuse, ForOfStatement: (loop) => loop.await && refuse(loop) },
    walk.make({ Function() {} }),
  );
}

/** Takes the import and export syntax out of a module, and leaves every line where it is. */
class Rewriter {
  readonly exports: string[] = [];
  readonly imports: string[] = [];
  hasBindings = false;
  private readonly text: string;
  private readonly edits: Edit[] = [];

  constructor(text: string) {
    this.text = text.replace(/^#!/, "//");
  }

  code(): string {
    return edited(this.text, this.edits);
  }

  rewrite(node: TopLevel): void {
    if (node.type === "ImportDeclaration") {
      this.hasBindings ||= node.specifiers.length > 0;
      this.link(
        "import",
        node,
        node.specifiers.map((each) => [importedName(each), each.local.name]),
      );
    } else if (node.type === "ExportAllDeclaration") {
      if (node.exported) this.link("reexport", node, [["*", nameOf(node.exported)]]);
      else this.link("reexportAll", node, []);
    } else if (node.type === "ExportNamedDeclaration") {
      this.exportNamed(node);
    } else if (node.type === "ExportDefaultDeclaration") {
      this.exportDefault(node);
    }
  }

  /** Makes the expression that a statement ends with the module's value. */
  keepValueOf(node: TopLevel | null | undefined): void {
    if (node?.type === "ExpressionStatement") {
      this.edits.push([node.start, node.start, `${LINKER}.result = (`]);
      const end = this.text[node.end - 1] === ";" ? node.end - 1 : node.end;
      this.edits.push([end, end, ")"]);
    } else if (node?.type === "BlockStatement") {
      this.keepValueOf(node.body.at(-1));
    } else if (node?.type === "IfStatement") {
      for (const branch of [node.consequent, node.alternate]) this.keepValueOf(branch);
    } else if (node?.type === "TryStatement") {
      for (const branch of [node.block, node.handler?.body]) this.keepValueOf(branch);
    }
  }

  private exportNamed(node: Acorn.ExportNamedDeclaration): void {
    const { declaration, specifiers, source } = node;
    const pairs = specifiers.map(({ local, exported }) => [nameOf(local), nameOf(exported)]);
    if (source) return this.link("reexport", { ...node, source }, pairs);
    for (const [local, exported] of pairs) this.export(exported, local);
    const patterns = declaration?.type === "VariableDeclaration" ? declaration.declarations : [declaration];
    for (const name of patterns.flatMap((each) => boundNames(each?.id))) this.export(name, name);
    this.edits.push([node.start, declaration?.start ?? node.end, ";"]);
  }

  private exportDefault({ start, end, declaration }: Acorn.ExportDefaultDeclaration): void {
    const name = declaration.type.endsWith("Declaration") ? (declaration as Acorn.Class).id?.name : undefined;
    this.export("default", name ?? DEFAULT);
    // The expression may be in parentheses, which its node does not include.
    const keywordsEnd = this.text.indexOf("default", start) + "default".length;
    this.edits.push([start, keywordsEnd, name ? ";" : `;const ${DEFAULT} =`], [end, end, ";"]);
  }

  private export(exported: string, local: string): void {
    this.exports.push(`export(${JSON.stringify(exported)}, () => ${local})`);
  }

  private link(method: string, node: Acorn.Node & { source: Acorn.Literal }, bindings: string[][]): void {
    this.imports.push(`${method}(${JSON.stringify(node.source.value)}, ${JSON.stringify(bindings)})`);
    this.edits.push([node.start, node.end, ";"]);
  }
}

function nameOf(node: Acorn.Identifier | Acorn.Literal): string {
  return node.type === "Identifier" ? node.name : String(node.value);
}

function importedName(specifier: Acorn.ImportDeclaration["specifiers"][number]): string {
  if (specifier.type === "ImportSpecifier") return nameOf(specifier.imported);
  return specifier.type === "ImportDefaultSpecifier" ? "default" : "*";
}
