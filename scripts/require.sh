#!/usr/bin/env bash
# Usage: require.sh PROGRAM...
# Fails unless every program is on PATH, and names all that are missing.
set -euo pipefail

missing=()
for program in "$@"; do
  command -v "$program" >/dev/null || missing+=("$program")
done

if ((${#missing[@]})); then
  echo "missing from PATH: ${missing[*]}; install with your system's package manager and try again" >&2
  exit 1
fi
