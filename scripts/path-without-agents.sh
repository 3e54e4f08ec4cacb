#!/usr/bin/env bash
# Usage: path-without-agents.sh SCRATCH
# Prints a PATH that has all of today's programs but the coding agents, so that an editor under test cannot start the
# developer's own. A folder that holds an agent is replaced by one in SCRATCH, with links to its other programs.
set -euo pipefail

agents=(claude codex gemini opencode aider)

IFS=: read -ra folders <<<"$PATH"
for n in "${!folders[@]}"; do
  for agent in "${agents[@]}"; do
    if [[ -e ${folders[n]}/$agent ]]; then
      links="$1/$n"
      mkdir -p "$links"
      ln -s "${folders[n]}"/* "$links"
      (cd "$links" && rm -f "${agents[@]}")
      folders[n]=$links
      break
    fi
  done
done
(IFS=: && printf %s "${folders[*]}")
