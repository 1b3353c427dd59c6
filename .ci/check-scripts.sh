#!/usr/bin/env bash
# Runs two MarkLogic scripts, unchanged, that spawn tasks. Usage: check-scripts.sh SHARED
set -euo pipefail
source "$(dirname "$0")/common.sh"

programs=$1/seeds/programs
cli="$(dirname "$0")/../dist/cli.js"

coppice() {
  node "$cli" "$@" --data "$scratch/data"
}

step "spawn-result.sjs"
expect "a task's result is used" 4 "$(coppice run "$programs/spawn-result.sjs")"

step "spawn-from-modules.sjs"
mkdir "$scratch/modules"
echo 'xdmp:document-insert("/ran.xml", <ran/>)' >"$scratch/modules/module.xqy"
coppice load "$scratch/modules" --database Modules --uri-prefix http://example.com/application/
coppice run "$programs/spawn-from-modules.sjs" --modules Modules
expect "the stored module ran" true "$(coppice run -e 'doc-available("/ran.xml")')"
