#!/usr/bin/env bash
# Runs three MarkLogic programs, unchanged, that give toys to kids. Usage: check-programs.sh SHARED [KIDS]
set -euo pipefail
source "$(dirname "$0")/common.sh"

shared=$1
kids=${2:-100000}
cli="$(dirname "$0")/../dist/cli.js"

coppice() {
  node "$cli" "$@" --data "$scratch/data"
}

holds() {
  expect "$1" true "$(coppice run -e "$2")"
}

run_on_fresh_data() {
  step "$1 on $kids kids"
  rm -rf "$scratch/data"
  coppice load "$scratch/kids"
  coppice run "$shared/seeds/programs/$1"
  coppice check
  holds "no kid is lost" "count(/kid) = $kids"
  holds "no naughty kid has a toy" 'empty(/kid[naughty]/toy)'
  holds "no kid has two toys" 'empty(/kid/toy[2])'
}

node "$shared/workloads/generate.mjs" kids "$scratch/kids" "$kids"

run_on_fresh_data match-toy.xqy
holds "every nice kid has a toy" 'every $kid in /kid satisfies count($kid/toy) = count($kid/nice)'
holds "all 100 toys are used" 'count(distinct-values(/kid/toy)) = 100'

step "Backups in the middle of match-toy.xqy"
rm -rf "$scratch/data"
coppice load "$scratch/kids"
coppice run --no-wait "$shared/seeds/programs/match-toy.xqy"
# The first is sure to be in the middle. The second races with the job.
coppice backup "$scratch/waiting"
holds "the job has begun, and not ended" 'exists(/kid/toy) and exists(/kid[nice][not(toy)])'
coppice tasks wait &
coppice backup "$scratch/running"
wait $!
for backup in waiting running; do
  rm -rf "$scratch/data"
  coppice restore "$scratch/$backup"
  coppice check
  coppice tasks resume
  coppice tasks wait
  holds "every nice kid has a toy" 'every $kid in /kid satisfies count($kid/toy) = count($kid/nice)'
  holds "no kid is lost" "count(/kid) = $kids"
done

# These two make one pass, in which one draw in 101 picks toy number 0, and so no toy.
run_on_fresh_data match-toy-batch.xqy
holds "950 to 1,000 kids have a toy" 'count(/kid/toy) = (950 to 1000)'
plan=$(coppice explain "$shared/seeds/programs/match-toy-batch.xqy")
expect "the indexes find the kids without a toy" 1 "$(grep -c "index: lacks /kid/toy" <<<"$plan")"

run_on_fresh_data match-toy-once.xqy
holds "over 98% of the nice kids have a toy" 'count(/kid/toy) > 0.98 * count(/kid/nice)'
