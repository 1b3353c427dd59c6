import path from "node:path";

/** The parts of src/, lowest first. A part imports only from earlier rows. */
const LAYERS = [
  ["model"],
  ["formats"],
  ["http"],
  ["index"],
  ["store"],
  ["database"],
  ["search"],
  ["xquery"],
  ["sandbox"],
  ["functions"],
  ["javascript"],
  ["pool"],
  ["tasks"],
  ["host"],
  ["pipeline", "mrsql", "compat"],
  ["evaluator"],
  ["server"],
  ["index.ts"],
  ["cli"],
];

const SOURCE_ROOT = path.resolve(import.meta.dirname, "../src");

const partOf = (file) => path.relative(SOURCE_ROOT, file).split(path.sep)[0];
const layerOf = (part) => LAYERS.findIndex((parts) => parts.includes(part));

/** An ESLint rule. It sees type imports, re-exports and import() too. */
export const importDirection = {
  meta: {
    type: "problem",
    messages: {
      upward: "src/{{importer}} must not import from src/{{imported}}: pass in what it needs instead.",
      unlisted: "src/{{importer}} has no place among the layers in scripts/import-direction.js.",
    },
  },
  create(context) {
    const importer = partOf(context.filename);
    if (layerOf(importer) < 0) {
      return { Program: (node) => context.report({ node, messageId: "unlisted", data: { importer } }) };
    }
    const check = ({ source }) => {
      if (typeof source?.value !== "string" || !source.value.startsWith(".")) return;
      const imported = partOf(path.resolve(path.dirname(context.filename), source.value));
      if (imported !== importer && layerOf(imported) >= layerOf(importer)) {
        context.report({ node: source, messageId: "upward", data: { importer, imported } });
      }
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    };
  },
};
