import eslint from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";
import { importDirection } from "./scripts/import-direction.js";

export default defineConfig(
  globalIgnores(["dist", ".cache", "coppice-data"]),
  eslint.configs.recommended,
  typescript.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "max-lines": ["error", 500],
      "no-restricted-syntax": ["error", { selector: "TSEnumDeclaration", message: "Use a union type." }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.{js,mjs}"],
    languageOptions: { globals: { console: "readonly", process: "readonly" } },
  },
  {
    files: ["src/**/*.ts"],
    plugins: { coppice: { rules: { "import-direction": importDirection } } },
    rules: {
      "coppice/import-direction": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/explicit-module-boundary-types": "error",
    },
  },
);
