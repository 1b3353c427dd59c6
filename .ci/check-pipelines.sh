#!/usr/bin/env bash
# Runs two published XProc pipelines, unchanged, on weather files. Usage: check-pipelines.sh SHARED [FILES] [KILLS]
set -euo pipefail
source "$(dirname "$0")/common.sh"

shared=$(realpath "$1")
files=${2:-432}
kills=${3:-50}
cli=$(realpath "$(dirname "$0")/../dist/cli.js")
by_segment=$shared/seeds/programs/insert-weather-by-segment.xpl
published=$shared/seeds/programs/insert-weather.xpl
cd "$scratch"
export COPPICE_DATA=data

coppice() {
  node "$cli" "$@"
}

count() {
  ls -A "$1" | wc -l
}

start_afresh() {
  step "$1"
  rm -rf data in archive failed
  cp -rl weather in
}

all_are_stored() {
  expect "no file is left" 0 "$(count in)"
  expect "the archive has each file once" "" "$(diff -rq weather archive)"
  expect "a document for each file" "$files" "$(coppice run -e 'count(collection("http://weather.milowski.com/weather/"))')"
  expect "no bad report" 0 "$(coppice run -e 'count(/*/*[@error or @type = "encoded"])')"
  expect "every other report" "$good_reports" "$(coppice run -e 'count(/*/*)')"
  coppice check
}

node "$shared/workloads/generate.mjs" weather weather "$files"
good_reports=$(cat weather/* | grep '<report' | grep -cvE 'type="encoded"| error=')
names=(weather/*)

start_afresh "Each file has its own URI"
coppice watch in --pipeline "$by_segment" --archive archive --once
all_are_stored

start_afresh "All files have one URI"
coppice watch in --pipeline "$published" --archive archive --once 2>errors || true
expect "the first is archived" "$(basename "${names[0]}")" "$(ls archive)"
expect "the others are told why they fail" $((files - 1)) \
  "$(cat failed/*.error.txt | grep -c 'http://weather.milowski.com/-.xml .* gives the same value for different files')"

start_afresh "All files have one URI, with --replace"
coppice watch in --pipeline "$published" --archive archive --once --replace
expect "all are archived" "$files" "$(count archive)"
coppice pipeline "$published" -i "source=${names[-1]}" --data single
expect "the last is stored, as if it were the only one" "$(coppice run -e 'doc()' --data single | cksum)" "$(coppice run -e 'doc()' | cksum)"

start_afresh "SIGKILL at $kills random moments"
rm in/*
for ((round = 0; round < kills; round++)); do
  # Each watcher has new files. Half are killed within a second, and half just after their first file has left.
  ln "${names[@]:round * files / kills:(round + 1) * files / kills - round * files / kills}" in
  waiting=$(count in)
  node "$cli" watch in --pipeline "$by_segment" --archive archive 2>>errors &
  if ((round % 2)); then
    sleep "0.$((RANDOM % 10))$((RANDOM % 10))"
  else
    for ((tries = 0; tries < 3000 && $(count in) == waiting; tries++)); do sleep 0.01; done
    sleep "0.0$((RANDOM % 10))"
  fi
  kill -KILL $!
  wait $! 2>/dev/null || true
done
coppice watch in --pipeline "$by_segment" --archive archive --once
all_are_stored

start_afresh "Into a server that is killed and started again"
export COPPICE_ADMIN_PASSWORD=$RANDOM$RANDOM$RANDOM
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT

# serve PORT
serve() {
  : >listening
  node "$cli" serve --port "$1" >listening &
  server=$!
  for ((tries = 0; tries < 600; tries++)); do grep -q Listening listening && break || sleep 0.1; done
  port=$(sed -n 's/^Listening on .*://p' listening)
}

serve 0
node "$cli" watch in --pipeline "$by_segment" --archive archive --once --data elsewhere 2>errors \
  xdb.host=127.0.0.1 "xdb.port=$port" xdb.user=admin "xdb.password=$COPPICE_ADMIN_PASSWORD" &
watcher=$!
for ((tries = 0; tries < 6000 && $(count in) == files; tries++)); do sleep 0.01; done
kill -KILL $server
wait $server 2>/dev/null || true
for ((tries = 0; tries < 600; tries++)); do grep -q SVC-SOC errors && break || sleep 0.1; done
expect "the watcher waits for the server" yes "$(grep -q SVC-SOC errors && echo yes)"
serve "$port"
wait $watcher
all_are_stored
expect "the watcher's own data folder is empty" 0 "$(coppice run -e 'count(doc())' --data elsewhere)"
kill $server
wait $server
