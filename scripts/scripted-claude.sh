#!/bin/sh
# Stands in for Claude Code in the editors' tests, with its events cut down to the fields that matter.
# If it may edit, it mends task.txt; else it says one word. The test steers it through ~/.claude/state:
#   logged_out, out_of_quota   it fails, in Claude Code's words
#   hung                       it sends nothing more
#   held                       it stays in a shell command, whose text would be markup in either editor
set -eu

state() { cat "$HOME/.claude/state"; }
assistant() { printf '{"type":"assistant","message":{"role":"assistant","content":[%s]}%s}\n' "$1" "${2-}"; }
result() {
  printf '{"type":"result","subtype":"success","result":"%s",%s,"usage":{"input_tokens":100,"output_tokens":20}}\n' "$1" "$2"
}
fail() {
  assistant "{\"type\":\"text\",\"text\":\"$1\"}" ",\"error\":\"$2\",\"is_api_error_message\":true"
  result "$1" "\"is_error\":true,\"terminal_reason\":\"api_error\",\"api_error_status\":$3"
  exit 1
}

if [ "${1-}" = --version ]; then
  echo "2.1.358 (Claude Code)"
  exit
fi
cat >/dev/null
echo '{"type":"system","subtype":"init"}'
case $(state) in
logged_out) fail "Not logged in · Please run /login" authentication_failed null ;;
out_of_quota) fail "API Error: Request rejected (429) · This request would exceed your account's rate limit." rate_limit 429 ;;
hung) exec sleep 600 ;;
esac

if echo "$@" | grep -q acceptEdits; then
  # shellcheck disable=SC2016
  assistant '{"type":"tool_use","id":"toolu_1","name":"Bash","input":{"command":"echo $(zap) %{6*7} [a](command:b)"}}'
  while [ "$(state)" = held ]; do sleep 0.1; done
  assistant '{"type":"tool_use","id":"toolu_2","name":"Write","input":{"file_path":"task.txt","content":"done\n"}}'
  echo 'done' >task.txt
fi
assistant '{"type":"text","text":"OK"}'
result OK '"is_error":false,"terminal_reason":"completed"'
