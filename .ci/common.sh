# Sourced by the scripts in this folder.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() {
  printf '\n== %s\n' "$1"
}

# expect WHAT EXPECTED ACTUAL
expect() {
  if [[ $3 != "$2" ]]; then
    echo "FAILED: $1: expected $2, got $3" >&2
    exit 1
  fi
  echo "ok: $1"
}
