#!/usr/bin/env bash
# Usage: install-agents.sh DIR
# Installs the coding agents that the tests drive into DIR/node_modules. Does nothing when DIR is up to date.
set -euo pipefail

if (($# != 1)); then
  echo "usage: $0 DIR" >&2
  exit 2
fi

pinned="$(dirname "$0")/../internal/agenttest/programs"
stamp="$1/installed.json"

# The tests drop from PATH any folder that holds your own agents, and Node is often in it.
if [[ ! -x $1/node/node ]]; then
  mkdir -p "$1/node"
  ln -sf "$(command -v node)" "$1/node/node"
fi

cmp -s "$pinned/package-lock.json" "$stamp" && exit 0

echo "Installing Claude Code, Codex and Gemini CLI from npm into $1"
rm -f "$stamp"
cp "$pinned"/{package.json,package-lock.json,.npmrc} "$1"
(cd "$1" && npm ci --ignore-scripts)
cp "$pinned/package-lock.json" "$stamp"
