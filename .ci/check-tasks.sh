#!/usr/bin/env bash
# Runs MarkLogic programs that spawn sleeping tasks, unchanged, for their first two rounds. Usage: check-tasks.sh SHARED
set -euo pipefail
source "$(dirname "$0")/common.sh"

programs=$1/seeds/programs
cli="$(dirname "$0")/../dist/cli.js"

coppice() {
  node "$cli" "$@" --data "$scratch/data"
}

logged_ids() {
  sed -n 's/.*id=//p' "$scratch/log"
}

# check PROGRAM FIRST_ROUND SECOND_ROUND, where a round is its ids in order
check() {
  step "$1"
  local size
  size=$(wc -l <<<"$2")
  rm -rf "$scratch/data"
  : >"$scratch/log"
  coppice run "$programs/$1" 2>"$scratch/log" &
  while kill -0 $! && (($(logged_ids | wc -l) < 2 * size)); do sleep 0.2; done
  expect "the running tasks" "$size" "$(coppice tasks | awk 'NR > 1 { running += $3 } END { print running }')"
  coppice tasks cancel --all
  wait $!
  expect "the first round" "$2" "$(logged_ids | sed -n "1,${size}p" | sort -n)"
  expect "the second round" "$3" "$(logged_ids | sed -n "$((size + 1)),$((2 * size))p" | sort -n)"
}

check spawn-normal.xqy "$(seq 1 16)" "$(seq 17 32)"
check spawn-mixed.xqy "$(seq 1 16; seq 251 266)" "$(seq 17 32; seq 267 282)"
