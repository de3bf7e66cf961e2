# shellcheck shell=bash
# What the steps of action.yml share. Inputs arrive as variables, so that none of them is ever read as shell text.
set -euo pipefail
unset BUN_BE_BUN BUN_OPTIONS

fail() {
  echo "::error title=hermes::$1"
  exit 2
}

# A mistyped "ture" must not switch a check off.
is_on() {
  case "$2" in
    true) return 0 ;;
    false) return 1 ;;
    *) fail "The input $1 takes true or false." ;;
  esac
}
