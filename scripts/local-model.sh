# shellcheck shell=bash
# Serves a small open model from a private Ollama on loopback. Source this file, then call
# start_local_model, and stop_local_model on the way out.

# Best first. All use the ChatML template in import_model.
local_models=(
  Qwen/Qwen2.5-Coder-1.5B-Instruct
  Qwen/Qwen2.5-Coder-0.5B-Instruct
  Qwen/Qwen2.5-0.5B-Instruct
  HuggingFaceTB/SmolLM2-1.7B-Instruct
  HuggingFaceTB/SmolLM2-135M-Instruct
)
local_server_pid=

# Usage: start_local_model TOOLS SCRATCH
# Keeps programs and models in TOOLS and logs in SCRATCH. Exports OPENAI_BASE_URL and GOAL_MODEL.
start_local_model() {
  local tools scratch=$2 ollama hf model name plan unavailable=
  # Ollama refuses to import from a path that passes through a link.
  tools=$(mkdir -p "$1" && cd "$1" && pwd -P)
  ollama=$(find_or_install ollama 'ollama=*=cpu*')
  start_server

  for model in "${local_models[@]}"; do
    name=$(basename "$model" | tr '[:upper:]' '[:lower:]')
    plan=
    if ! "$ollama" show "$name" >/dev/null 2>&1; then
      hf=$(find_or_install hf huggingface_hub)
      if ! plan=$(fetch_model "$model" "$tools/downloads/$name" --dry-run --format human 2>"$scratch/download.log"); then
        unavailable+=${unavailable:+, }${model#*/}
        continue
      fi
    fi
    [[ -z $unavailable ]] || echo "Not available from here: $unavailable. The demo will use ${model#*/} instead."
    if [[ -n $plan ]]; then
      download_model "$model" "$tools/downloads/$name" "$plan"
      import_model "$name" "$tools/downloads/$name"
    fi
    echo "Serving $model at $OLLAMA_HOST."
    export OPENAI_BASE_URL="http://$OLLAMA_HOST/v1" GOAL_MODEL=$name
    return
  done
  echo "No model is available from huggingface.co: check your connection, or set OPENAI_API_KEY, or OPENAI_BASE_URL and GOAL_MODEL." >&2
  return 1
}

stop_local_model() {
  if [[ -n $local_server_pid ]]; then
    kill "$local_server_pid" 2>/dev/null || true
    wait "$local_server_pid" || true
  fi
}

# Usage: find_or_install PROGRAM PACKAGE. Prints the program's path.
find_or_install() {
  command -v "$1" && return
  "$(dirname "${BASH_SOURCE[0]}")/install-env.sh" "$tools/$1" "$2" >&2 && echo "$tools/$1/bin/$1"
}

start_server() {
  local port deadline=$((SECONDS + 60))
  port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
  export OLLAMA_HOST="127.0.0.1:$port"
  # A home of its own keeps the server away from the keys and models of any Ollama that the user runs.
  HOME=$scratch OLLAMA_MODELS="$tools/models" OLLAMA_NO_CLOUD=1 "$ollama" serve >"$scratch/server.log" 2>&1 &
  local_server_pid=$!

  until grep -qs 'Listening on' "$scratch/server.log"; do
    if ! kill -0 "$local_server_pid" 2>/dev/null || ((SECONDS > deadline)); then
      tail "$scratch/server.log" >&2
      echo "Ollama did not start: see its log above" >&2
      return 1
    fi
    sleep 0.2
  done
}

# Usage: fetch_model MODEL DIR [OPTION...]
fetch_model() {
  "$hf" download "$1" --local-dir "$2" --include '*.json' --include 'model*.safetensors' --include merges.txt "${@:3}"
}

# Usage: download_model MODEL DIR PLAN. Says how much it will fetch, by the PLAN that a dry run printed, before it does.
download_model() {
  local plan
  plan=$(grep -Eo '[0-9]+ files .*totalling [0-9.]*[0-9][A-Z]?' <<<"$3") || plan='size unknown'
  if [[ $plan == '0 files'* ]]; then
    echo "Taking $1 from your Hugging Face cache."
  else
    echo "Downloading $1 from huggingface.co: $plan."
  fi
  logged fetch_model "$1" "$2"
}

# Usage: import_model NAME DIR. Ollama keeps its own copy, so DIR is removed.
import_model() {
  echo "Importing it into Ollama, under $tools/models."
  local source=.
  if [[ $1 == smollm* ]]; then
    convert_smollm "$2"
    source=./model.gguf
  fi
  cat >"$2/Modelfile" <<MODELFILE
FROM $source
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_start|>
PARAMETER stop <|im_end|>
PARAMETER num_ctx 8192
PARAMETER num_predict 1024
MODELFILE
  create_model "$1" "$2"
  rm -rf "$2"
}

# Usage: convert_smollm DIR. Writes DIR/model.gguf.
# Ollama's converter gives SmolLM a generic pre-tokenizer, which splits code in ways that the model never saw.
convert_smollm() {
  local rewrite converted
  rewrite=$(find_or_install gguf-new-metadata gguf)
  echo 'FROM .' >"$1/Modelfile"
  create_model converted "$1"
  converted=$("$ollama" show --modelfile converted | sed -n 's/^FROM //p')
  logged "$rewrite" --force --pre-tokenizer smollm "$converted" "$1/model.gguf"
  logged "$ollama" rm converted
}

# Usage: create_model NAME DIR
create_model() { logged "$ollama" create "$1" --file "$2/Modelfile"; }

# Usage: logged COMMAND... Shows only the last line of its output, and only if it fails.
logged() {
  if ! "$@" >"$scratch/import.log" 2>&1; then
    tail -n 1 "$scratch/import.log" >&2
    return 1
  fi
}
