import { defineConfig } from "vite";

const server = process.env.COPPICE_URL ?? "http://127.0.0.1:8000";

export default defineConfig({
  base: "/console/",
  logLevel: "warn",
  // The server puts a fresh value in its place for each visit. CodeMirror needs it for its style sheet.
  html: { cspNonce: "{nonce}" },
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    license: { fileName: "licenses.txt" },
  },
  server: { proxy: { "^/(v1|manage|coppice)/": { target: server } } },
});
