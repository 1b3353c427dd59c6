#!/usr/bin/env bash
# Installs a tarball or a git URL in an empty folder, and uses the command, the library and its types.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
source "$project/.ci/common.sh"

step "Use $1 on Node $(node --version)"
cd "$scratch"
echo '{ "type": "module" }' >package.json
npm install --no-audit --no-fund "$1"
PATH="$scratch/node_modules/.bin:$PATH"

mkdir trees
echo '<tree>hazel</tree>' >trees/1.xml
echo '<tree>willow</tree>' >trees/2.xml
echo 'xdmp:document-insert("/3.xml", <tree>oak</tree>)' >plant.xqy
coppice load trees
coppice run -e 'xdmp:spawn("plant.xqy")'
expect "load, spawn and run" "hazel oak willow" "$(coppice run -e 'string-join(sort(/tree), " ")')"

test -f node_modules/coppice/dist/console/index.html

touch empty.db
job() { echo "{\"driver\": \"$1\", \"query\": \"select 6 * 7 as n\"}" | coppice mrsql - --jsonl 2>&1 || true; }
expect "SQLite is installed" '{"n":42}' "$(job sqlite:empty.db)"
expect "SQL Server says what it needs" 1 "$(job sqlserver://127.0.0.1 | grep -c "npm install tedious")"

cat >library.ts <<'END'
import { open } from "coppice";

const db = await open("./coppice-data");
await db.insert("/4.xml", "<tree>ash</tree>");
console.log(String(await db.xquery("declare variable $n external; count(/tree) + $n", { n: 10 })));
await db.close();
END
"$project/node_modules/.bin/tsc" library.ts --strict --module nodenext --target es2022 \
  --typeRoots "$project/node_modules/@types" --types node
expect "the library" 14 "$(node library.js)"

echo 'export const count: number = fn.count(cts.search("oak"));' >script.ts
"$project/node_modules/.bin/tsc" script.ts --strict --module nodenext --noEmit --lib es2023 --types coppice/javascript
echo 'export default fn.count(fn.doc())' >count.mjs
expect "JavaScript" 4 "$(coppice run count.mjs)"

step "Follow the guides"
cd "$project"
COPPICE_TEST_PROJECT=$scratch npx vitest run test/project/guides.test.ts -t "works as typed"
