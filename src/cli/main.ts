import { launchSpare } from "../pool/launch.ts";

// The evaluator starts while the command is loaded.
if (["run", "explain", "load", "check", "mrsql"].includes(process.argv[2])) launchSpare();

void import("./program.ts").then(({ runProgram }) => runProgram(process.argv));
