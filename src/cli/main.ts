#!/usr/bin/env node
import { launchSpare } from "../pool/launch.ts";

// An evaluator takes as long to start as everything else together, so it goes first.
if (["run", "explain", "load", "check"].includes(process.argv[2])) launchSpare();

const { runProgram } = await import("./program.ts");
await runProgram(process.argv);
