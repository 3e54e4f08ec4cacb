#!/usr/bin/env bash
# Runs the loop with a real model on a temporary copy of examples/factorial.
# Uses the model or coding agent that you have configured, and otherwise serves a small open model for the length of the demo.
set -euo pipefail

repo=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/local-model.sh
source "$repo/scripts/local-model.sh"
"$repo/scripts/require.sh" python3 "$repo/bin/goal-lsp"

scratch=$(mktemp -d)
trap 'stop_local_model; rm -rf "$scratch"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

has_own_model() {
  [[ -n ${OPENAI_API_KEY:-}${OPENAI_BASE_URL:-}${GOAL_MODEL:-}${GOAL_AGENT:-} ]] ||
    grep -Eqs '^[^#]*(model|base_url|api_key_env|agent|agent_command)"?:' "${XDG_CONFIG_HOME:-$HOME/.config}/goal-lsp/config.yaml"
}

if has_own_model; then
  echo "Using the model or coding agent that you have configured."
else
  echo "No model is configured, so the demo will run a small one on this machine."
  start_local_model "$repo/.tools" "$scratch"
fi

cp -R "$repo/examples/factorial" "$scratch/project"
cd "$scratch/project"
printf '\nfactorial.py has a bug, and its tests fail:\n\n'
sed 's/^/    /' factorial.py

check='python3 -m unittest'
printf "\n\$ goal-lsp run factorial.py --check '%s' --iterations 8 --patience 8\n" "$check"
status=0
GOAL_DB="$scratch/goals.db" XDG_CACHE_HOME="$scratch/cache" \
  "$repo/bin/goal-lsp" run factorial.py --check "$check" --iterations 8 --patience 8 || status=$?

echo
case $status in
0) echo "Met: the tests pass with the change above." ;;
1)
  echo "Not met: the model did not make the tests pass, and goal-lsp did not claim that it had."
  echo "Run the demo again, or choose a stronger model with OPENAI_API_KEY, or OPENAI_BASE_URL and GOAL_MODEL."
  ;;
*)
  echo "The run did not finish (exit status $status)." >&2
  exit "$status"
  ;;
esac
