#!/usr/bin/env node
// The commands are built as CommonJS, which Node loads in half the time.
process.getBuiltinModule("node:module").createRequire(import.meta.url)("./cli-main.cjs");
