// A program that uses the library, and makes the calls that its parent sends. It is plain JavaScript, to start quickly.
import { open, restore } from "../../dist/index.js";

let opening;

async function call(method, args) {
  if (method === "restore") return restore(...args);
  opening ??= open(process.argv[2], { runTasks: "all" }).catch((error) => {
    opening = undefined;
    throw error;
  });
  return (await opening)[method](...args);
}

process.on("message", ({ id, method, args }) =>
  call(method, args).then(
    (result) => process.send({ id, result }),
    ({ code, message }) => process.send({ id, error: { code, message } }),
  ),
);
process.on("disconnect", () => process.exit());
