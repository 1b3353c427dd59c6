import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Tests that start processes run dist/, which `npm test` builds first. They are slow on a busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The default leaves a core free, which on two cores runs one file at a time.
    maxWorkers: "100%",
    // Otherwise each file loads the whole source again.
    isolate: false,
    unstubEnvs: true,
    experimental: { fsModuleCache: true },
  },
});
